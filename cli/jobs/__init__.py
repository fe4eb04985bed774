"""The work behind the commands: from the graph to the models and back."""
