"""Events: finding them in a stream of posts, and following each user's interest in one."""
