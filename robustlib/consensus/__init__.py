"""RANSAC: fit many tiny samples, and keep the model that most of the data agree with.

Read `planning` and `textbook` first, then the tuned `loop`, whose parts are `sampling`, `refining`
and `stopping`. It sees a model through a `solver`. `plain` and `compiled` each supply one, and
make an `attempt`. `search` judges that, by `luck` and `chance`, and `many` repeats the search.
"""
