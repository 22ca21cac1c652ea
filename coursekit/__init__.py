"""The `course` command, which builds and grades the course."""
