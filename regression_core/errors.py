"""The one error that users meet."""


class RegressionError(ValueError):
    """Something the user can put right. The message names the cause and the way out."""


def require(value: object, kind: type, argument: str) -> None:
    if not isinstance(value, kind):
        raise RegressionError(
            f"Give {argument} as a {kind.__name__}, not a {type(value).__name__}."
        )
