RETURN COUNT { (:User) } AS users, COUNT { (:Post) } AS posts, COUNT { ()-[:INTERACTED]->() } AS interactions
