// Loads in a database that has no format yet are the bulk importer's, which fills an empty one only.
RETURN (EXISTS { (:User) } OR EXISTS { (:Post) }) AND NOT EXISTS { (:CotideLoad) } AS present
