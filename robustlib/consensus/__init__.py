"""RANSAC: fit many tiny samples, and keep the model that most of the data agree with.

Read `planning` and `textbook` first, then the tuned `loop`. `search` wraps that loop as
`robustlib.ransac`, `many` repeats it, and the other modules are its parts.
"""
