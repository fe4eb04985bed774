MATCH (store:CotideStore)
RETURN max(store.shownRun) AS run
