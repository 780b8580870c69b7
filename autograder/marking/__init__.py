"""Written answers → marks."""
