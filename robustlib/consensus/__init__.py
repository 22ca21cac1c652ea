"""RANSAC: fit many tiny samples, and keep the model that most of the data agree with.

Read `planning` and `textbook` first, then the tuned `loop`, whose parts are `sampling`, `refining`
and `stopping`. It sees a model through a `solver`, `plain` or `compiled`. `attempt` sets a search
up, `search` judges it against `chance` as `robustlib.ransac`, and `many` repeats that.
"""
