from tests.course.conftest import command, course, python, snapshot  # noqa: F401
