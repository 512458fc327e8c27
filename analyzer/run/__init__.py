"""Builds runs from events: the tree of agents, the calls with their results, the turns and the final answer."""
