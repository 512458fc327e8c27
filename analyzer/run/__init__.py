"""Events, rebuilt into runs: the agent tree, calls with their results, turns and the final answer."""
