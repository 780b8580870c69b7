"""From the files that a class handed in to scores in the gradebook."""
