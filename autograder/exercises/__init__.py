"""How an exercise is declared, found and turned into a recording that can be judged."""
