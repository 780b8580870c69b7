"""From the gradebook to what people read: scores, feedback, the report and exports."""
