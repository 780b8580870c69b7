"""One module a command. Only here are stages joined, or is the terminal written to."""
