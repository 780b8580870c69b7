"""From one text source to the instructor's notebook, the student's and the handout."""
