"""The ways in which a fit can fail. A failure is raised with its cause, never returned."""


class FitError(ValueError):
    """The data are well formed, but no model can be fitted to them.

    >>> issubclass(DegenerateError, FitError), issubclass(NoConsensusError, FitError)
    (True, True)
    """


class DegenerateError(FitError):
    """The data do not single out one model: too few points, or too special an arrangement.

    >>> from robustlib import Line
    >>> Line.fit([[1, 2], [1, 2]])
    Traceback (most recent call last):
    robustlib.errors.DegenerateError: all the points coincide
    """


class NoConsensusError(FitError):
    """No model agrees with enough of the data.

    >>> from robustlib import Line, ransac
    >>> ransac(Line, [[0, 0], [9, 0], [9, 9], [0, 9]], threshold=1)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    robustlib.errors.NoConsensusError: the best Line ... has 2 inliers among 4, which chance ...
    """
