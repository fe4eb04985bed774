// collect() drops nulls, which would shift one column against the others.
MATCH (user:User)-[:POSTED]->(post:Post)
USING INDEX post:Post(at)
WHERE $start <= post.at < $end
WITH post, toStringOrNull(post.id) AS id, toStringOrNull(user.id) AS author
WHERE id IS NOT NULL AND author IS NOT NULL
RETURN collect(id) AS post_ids, collect(author) AS authors, collect(post.at.epochMillis) AS post_times,
  collect(coalesce(toStringOrNull(post.text), '')) AS texts
