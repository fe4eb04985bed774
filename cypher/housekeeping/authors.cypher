RETURN COUNT { (user:User) WHERE EXISTS { (user)-[:POSTED]->() } } AS authors
