"""Keep the class list, and find who a file or a line in a table is about."""
