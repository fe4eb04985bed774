MATCH (:CommunityState)-[link:LINKS_TO {cotide: true}]->(person:User)
WITH person, max(link.weight) AS attention ORDER BY attention DESC LIMIT 1000
RETURN toString(coalesce(person.name, person.id)) AS user
