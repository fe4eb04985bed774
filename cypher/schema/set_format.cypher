MERGE (store:CotideStore {name: 'cotide'})
SET store.format = $format
