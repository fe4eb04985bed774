MATCH (event:Event {cotide: $owner})
RETURN [
  place IN range(0, size(event.seeds) - 1)
  WHERE NOT EXISTS { (event)<-[:STATE_OF]-(state:EventState) WHERE state.seedPosts[place] > 0 }
  | event.seeds[place]
] AS seeds
