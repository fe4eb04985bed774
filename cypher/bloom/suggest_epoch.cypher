MATCH (store:CotideStore)
MATCH (period:Epoch {cotide: 'run ' + store.shownRun}) WHERE period.users > 0
RETURN toString(period.index) + ': ' + period.label AS epoch ORDER BY period.index
