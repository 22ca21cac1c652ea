"""The `course` command, which builds, hands out, grades and publishes the course."""
