UNWIND $elements AS element
MATCH (waiting:CotideWaiting) WHERE elementId(waiting) = element
DETACH DELETE waiting
