MATCH (user:User) WHERE elementId(user) = $element
CALL (user) {
  MATCH (user)-[:POSTED]->(post:Post) RETURN post.at AS at
  UNION ALL
  MATCH (user)-[link:INTERACTED]-() RETURN link.at AS at
}
WITH at WHERE at IS :: ZONED DATETIME
RETURN min(at) AS at
