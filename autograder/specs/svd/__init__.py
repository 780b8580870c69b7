"""Specs of assignment 4: eigenvectors, singular vectors, and how to find the top few."""
