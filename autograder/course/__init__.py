"""The course folder, its settings, and the records that pass between the stages."""
