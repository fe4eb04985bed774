SHOW INDEXES YIELD name, labelsOrTypes AS labels
