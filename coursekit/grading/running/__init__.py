"""Running papers, within limits.

`local` and `cluster` give each machine a `pool` of `examiner_process`es. On one of these, a
`notebook_run` goes from cell to cell, under a `watchdog`.
"""
