MATCH (user:User) WHERE toStringOrNull(user.id) IS NOT NULL
RETURN collect([
  elementId(user), toString(user.id), coalesce(toStringOrNull(user.name), toString(user.id))
]) AS users
