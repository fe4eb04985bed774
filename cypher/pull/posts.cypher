// collect() drops nulls, which would shift one column against the others.
MATCH (post:Post) WHERE $start <= post.at < $end
MATCH (user:User)-[:POSTED]->(post)
USING INDEX post:Post(at)
WITH toStringOrNull(post.id) AS id, toStringOrNull(user.id) AS author, toStringOrNull(post.text) AS text
WHERE id IS NOT NULL AND author IS NOT NULL
RETURN collect(id) AS post_ids, collect(author) AS authors, collect(coalesce(text, '')) AS texts
