"""The Neo4j server that a workspace runs for itself."""
