MATCH (lock:CotideLock) WHERE lock.writes IS NOT NULL
RETURN collect([lock.name, lock.writes]) AS locks
