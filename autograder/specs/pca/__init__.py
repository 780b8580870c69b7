"""Specs of assignment 3: principal component analysis."""
