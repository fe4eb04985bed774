"""Communities from links and words together, and their history."""
