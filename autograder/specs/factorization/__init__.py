"""Specs of assignment 7: non-negative matrix factorisation."""
