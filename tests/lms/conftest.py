from tests.course.conftest import command  # noqa: F401
