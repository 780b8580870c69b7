"""Run a student's code in another process, confined and limited. See docs/safety.md."""
