"""A submission → a result."""
