// Any query of the database will do: its answer comes with a bookmark.
RETURN EXISTS { (:CotideStore) } AS present
