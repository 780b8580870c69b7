"""Specs of assignment 5: scale, distances, and the maps that keep them."""
