"""The ways in which a fit can fail. A failure is raised with its cause, never returned."""


class FitError(ValueError):
    """The data are well formed, but no model can be fitted to them."""


class DegenerateError(FitError):
    """The data do not single out one model: too few points, or too special an arrangement."""


class NoConsensusError(FitError):
    """No model agrees with enough of the data."""
