MATCH (tracked:Event) WHERE tracked.cotide = 'event ' + tracked.name
RETURN tracked.name AS event ORDER BY event
