UNWIND $peaks AS peak
MATCH (state:TopicState {run: $run, epoch: peak[1], topic: peak[0], cotide: 'run ' + $run})
RETURN state.topic AS topic, COLLECT {
  // Weighing by attention keeps those who wrote a single post from leading the list.
  MATCH (state)<-[interest:INTERESTED_IN]-(person:User)
  WITH person, interest ORDER BY interest.weight DESC, person.id LIMIT 300
  RETURN toString(coalesce(person.name, person.id))
  ORDER BY interest.weight * log(2 + COUNT { (person)<-[:INTERACTED]-() }) DESC, person.id LIMIT $top
} AS people
