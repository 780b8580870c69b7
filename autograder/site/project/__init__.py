"""The downloads of the project's chapter, made from its own outline, rubric and review form."""
