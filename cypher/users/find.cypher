MATCH (user:User)
WHERE toLower(toStringOrNull(user.id)) = toLower($name) OR toLower(toStringOrNull(user.name)) = toLower($name)
  OR (user.cotide AND (user.account = $name OR toLower($name) IN user.handles))
RETURN elementId(user) AS element, toString(user.id) AS id
