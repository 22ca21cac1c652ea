"""Canvas, Moodle and Blackboard: submissions in, marks out.

`entries` lists a zip or a folder safely, `owners` reads each system's file names, and `intake`
joins the two. `sheet`, `layouts` and `gradebook` serve `command`, which fills a grade sheet.
"""
