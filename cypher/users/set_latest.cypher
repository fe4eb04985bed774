UNWIND range(0, size($users) - 1) AS i
MATCH (user:User) WHERE elementId(user) = $users[i]
SET user[$property] = $values[i], user[$copy] = $values[i]
