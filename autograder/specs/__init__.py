"""The course's own exercises: a package for each assignment."""
