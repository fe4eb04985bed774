// collect() drops nulls, which would shift one column against the others.
MATCH (user:User)-[:POSTED]->(post:Post)
USING INDEX post:Post(at)
WHERE $start <= post.at < $end
WITH toStringOrNull(post.id) AS id, toStringOrNull(user.id) AS author, toStringOrNull(post.text) AS text
WHERE id IS NOT NULL AND author IS NOT NULL
RETURN collect(id) AS post_ids, collect(author) AS authors, collect(coalesce(text, '')) AS texts
