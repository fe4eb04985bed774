MATCH (event:Event) WHERE event.cotide IS NOT NULL
RETURN event.name AS name, event.seeds AS seeds, event.epoch AS epoch,
  COUNT { (event)<-[:STATE_OF]-(:EventState) } AS epochs
ORDER BY name
