// What the jobs found that have run to their end since the last edit.
MATCH (lock:CotideLock {lastJobEdits: $edits})
RETURN collect(lock.lastJob) AS jobs
