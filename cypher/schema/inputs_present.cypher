RETURN EXISTS { (:User) } OR EXISTS { (:Post) } AS present
