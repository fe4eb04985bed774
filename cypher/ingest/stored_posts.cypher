MATCH (post:Post) WHERE post.id IN $ids
RETURN collect([
  post.id, head([(user:User)-[:POSTED]->(post) | elementId(user)]),
  CASE WHEN post.at IS :: ZONED DATETIME THEN post.at.epochSeconds * 1000000 + post.at.microsecond END,
  post.text
]) AS posts
