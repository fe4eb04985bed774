MATCH (event:Event) WHERE event.cotide = 'event ' + event.name
RETURN event.name AS name, event.seeds AS seeds
ORDER BY name
