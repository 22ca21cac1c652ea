"""nbgrader's settings for this course. Run its commands from this folder."""

import os
import sysconfig

c = get_config()  # noqa: F821

# nbgrader runs the program `alembic`, which must be found even if the environment is not activated.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])

c.CourseDirectory.course_id = "robust_fitting"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "assignments"

# assignments/ is committed. Without this, nbgrader would skip it and leave the gradebook empty.
c.GenerateAssignment.force = True
# nbgrader strips only notebooks, so it must release no other file.
c.GenerateAssignmentApp.CourseDirectory.ignore = ["*"]

# Seconds for one cell.
c.Execute.timeout = 60

# A warning is not a wrong answer, but nbgrader gives 0 for a test that has anything on stderr.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "(?s)."

# nbgrader's own page shows the hidden tests and runs students' HTML.
c.GenerateFeedback.exporter_class = "coursekit.feedback.FeedbackExporter"
# Write the pages afresh each time, so that they show the latest manual marks.
c.GenerateFeedback.force = True
