UNWIND $names AS name
MATCH (lock:CotideLock {name: name})
SET lock.token = $token
