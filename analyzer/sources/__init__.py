"""Each agent's records as neutral events. Only this package knows an agent's tools, flags and formats.

The layers above import the neutral modules alone: `events`, `calls`, `source` and `folders`.
"""
