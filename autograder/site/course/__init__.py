"""An instructor's own site: their title, chapters, schedule, pages and assignments."""
