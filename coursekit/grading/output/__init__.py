"""The files that grading writes: `archive` for Formgrader, and `results` for the instructor."""
