"""From a download to each student's files.

`entries` lists a zip or a folder safely, `owners` reads each system's file names, and `intake`
joins the two.
"""
