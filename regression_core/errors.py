"""The one error that users meet."""


class RegressionError(ValueError):
    """Something the user can put right. The message names the cause and the way out."""
