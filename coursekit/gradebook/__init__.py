"""nbgrader's `gradebook.db`, which Formgrader shares.

`writing` stores marks, `records` reads one student's, and `totals` the whole class's for export.
"""
