"""One module of exercise specs an assignment. `autograder.exercises.registry` finds them."""
