SHOW TRANSACTIONS YIELD database
WHERE database = 'neo4j'
RETURN count(*) > 1 AS others
