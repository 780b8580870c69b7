"""Specs of assignment 1: centring, random subspaces and projection."""
