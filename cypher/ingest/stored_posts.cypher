MATCH (post:Post) WHERE post.id IN $ids
WITH post, [(user:User)-[:POSTED]->(post) | user] AS authors
RETURN collect([
  post.id, [user IN authors | elementId(user)],
  CASE WHEN post.at IS :: ZONED DATETIME THEN (post.at.epochMillis - post.at.millisecond) * 1000 + post.at.microsecond END,
  post.text, post {.*, at: null, text: null},
  post.cotideLoads IS NOT NULL OR any(user IN authors WHERE coalesce(user.cotide = true, false))
]) AS posts
