// The tables with a row for each user are not sorted: the server would have to hold them whole.
MATCH (person:User) WHERE toStringOrNull(person.id) IS NOT NULL
RETURN toString(person.id) AS user, toStringOrNull(person.name) AS name
