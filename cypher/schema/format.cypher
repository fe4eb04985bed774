MATCH (store:CotideStore)
RETURN max(store.format) AS format
