MATCH (store:CotideStore)
MATCH (group:Community {cotide: 'run ' + store.shownRun})
RETURN toString(group.id) + ': ' + group.label AS community ORDER BY group.id
