"""What runs in the warm parent and its children. A student's code can see all of it."""
