RETURN EXISTS { (:CotideDraft {cotide: $owner}) } AS present
