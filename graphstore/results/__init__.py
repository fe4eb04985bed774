"""Writing results into the graph, whole or not at all."""
