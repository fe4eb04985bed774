UNWIND $users AS row
MERGE (user:User {id: row[0]})
ON CREATE SET user.name = row[1], user.cotide = true
RETURN collect(elementId(user)) AS elements
