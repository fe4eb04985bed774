UNWIND $ids AS id
MATCH (post:Post) WHERE post.id IN [id, toIntegerOrNull(id)]
RETURN collect([toString(post.id), elementId(post)]) AS posts
