"""From the files that a student handed in to a notebook that is ready to run. Begin at `paper`."""
