"""Specs of assignment 2: k-means as a matrix factorisation."""
