MATCH (store:CotideStore)
MATCH (subject:Topic {cotide: 'run ' + store.shownRun})
RETURN toString(subject.id) + ': ' + subject.label AS topic ORDER BY subject.id
