MATCH (post:Post)
USING INDEX post:Post(at)
WHERE $start <= post.at < $end
OPTIONAL MATCH (user:User)-[:POSTED]->(post)
WITH post, user WHERE $where
WITH post, user WHERE toStringOrNull(post.id) IS NOT NULL AND (user.id IS NOT NULL OR post.cotideLoads IS NOT NULL)
RETURN collect([
  toString(post.id), toStringOrNull(user.id),
  (post.at.epochMillis - post.at.millisecond) * 1000 + post.at.microsecond,
  toStringOrNull(post.text)
] + [key IN $keys | post[key]]) AS rows
