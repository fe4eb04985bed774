MATCH (lock:CotideLock {name: $name})
SET lock.token = $token
