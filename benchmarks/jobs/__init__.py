"""One module for each kind of job.

Each has `run(data: Path | None) -> Iterator[Race]`, where `data` is a folder of outside data, or
None to use the course's own.
"""
