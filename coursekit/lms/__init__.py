"""Canvas, Moodle and Blackboard: their `downloads` of submissions, and their grade `sheets`."""
