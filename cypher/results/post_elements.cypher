UNWIND $ids AS given
WITH CASE WHEN $numeric THEN toIntegerOrNull(given) ELSE given END AS id
MATCH (post:Post {id: id})
RETURN collect([toString(post.id), elementId(post)]) AS posts
