"""All that knows the formats of Canvas, Moodle, Blackboard, Brightspace and a plain folder."""
