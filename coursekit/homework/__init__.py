"""From a homework's source, `solutions/hwNN_topic.py`, to its two notebooks.

`source` reads the cells, `rules` refuses mistakes, `tasks` prepares each function, `notebook`
writes nbgrader's master copy, and `build` has nbgrader strip it for the students. `trial` runs
the tests on the solution, and `answers` reads the sample answers that test the tests.
"""
