// Event spread: the first adopters of each epoch
// Browser adds the interactions between them.
WITH
  null AS event,  // an event's name; null is all
  15 AS top       // users for each epoch
MATCH (now:EventState) WHERE now.cotide = 'event ' + coalesce(event, now.event)
MATCH path = (person:User)-[interest:INTERESTED_IN]->(now) WHERE interest.weight >= 0.1
WITH top, now, person, interest, path ORDER BY now.epoch
WITH top, now.event AS event, person, collect({state: now, weight: interest.weight, path: path})[0] AS first
ORDER BY first.weight DESC, person.id
WITH top, first.state AS now, collect(first.path) AS paths
UNWIND paths[..top] + [path = (:EventState)-[:EVOLVES_TO]->(now) | path] AS path
RETURN path
