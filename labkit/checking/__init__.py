"""Call an answer, and judge what it returns. Needs NumPy alone and holds no answer."""
