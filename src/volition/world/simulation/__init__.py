"""The running world: agents, their tasks, and the items that they use."""
