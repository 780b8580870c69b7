"""What only an instructor has. This file imports nothing: the sandbox loads it."""
