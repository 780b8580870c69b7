"""Specs of assignment 6: filling in missing entries."""
