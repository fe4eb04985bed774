"""The commands, and the jobs that join the graph to the models."""
