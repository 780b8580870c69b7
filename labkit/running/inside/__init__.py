"""What runs in the notebook's own process. A student's code can see all of it."""
