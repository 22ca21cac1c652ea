"""Canvas, Moodle and Blackboard: submissions in, marks out.

`entries` lists a zip or a folder safely, `owners` reads each system's file names, and `intake`
joins the two. `sheet` and `layouts` read a grade sheet, `gradebook` reads the marks, `matching`
pairs them up, and `filling` writes them in, for `command`.
"""
