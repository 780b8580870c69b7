"""Specs of assignment 8: TF-IDF and latent semantic indexing."""
