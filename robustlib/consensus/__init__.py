"""RANSAC: fit many tiny samples, and keep the model that most of the data agree with.

Read `planning` and `textbook` first. `search` is the tuned loop behind `robustlib.ransac`, and
the other modules are its parts.
"""
