MATCH (post:Post) WHERE post.id IN $ids OR post.id IN [id IN $ids | toIntegerOrNull(id)]
RETURN collect([toString(post.id), elementId(post)]) AS posts
