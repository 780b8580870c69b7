"""Specs of assignment 9: topic models."""
