"""All that touches Neo4j, and the readers that feed it."""
