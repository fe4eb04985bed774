// Properties of these names mean something else on users that cotide did not create.
MATCH (user:User {cotide: true})
RETURN collect([
  elementId(user), user.account, coalesce(user.handles, []), coalesce(user.takenHandles, []),
  (user.namedAt.epochMillis - user.namedAt.millisecond) * 1000 + user.namedAt.microsecond, user.cotideSeen
]) AS users
