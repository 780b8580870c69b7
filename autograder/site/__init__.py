"""The builder of the book's website and PDF."""
