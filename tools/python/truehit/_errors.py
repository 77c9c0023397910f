"""What the package raises and warns of."""

import inspect
import warnings


class InputError(ValueError):
    """A file, an argument or a case cannot be used.

    `file`, `line` and `column` give the place of the first fault, and `argument` the argument whose
    value is to blame. Each is None where it does not apply.
    """

    __module__ = "truehit"

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        argument: str | None = None,
    ) -> None:
        super().__init__(message)
        self.file = file
        self.line = line
        self.column = column
        self.argument = argument


class InputWarning(UserWarning):
    """Trouble that a command went on after, such as a guessed encoding or a faulty trial."""

    __module__ = "truehit"


class BadValueError(Exception):
    """What is wrong with a value, before it is known which argument holds it."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key  # of the value, if the argument is a dict

    def blamed_on(self, argument: str) -> InputError:
        """The error that the caller gets."""
        part = "" if self.key is None else f'["{self.key}"]'
        return InputError(f"`{argument}{part}`: {self}", argument=argument)


def expected(what: str, value: object) -> BadValueError:
    """Names the value's type, since its text may be huge."""
    found = "None" if value is None else f"a value of type {type(value).__name__}"
    return BadValueError(f"expected {what}, but got {found}.")


def warn(message: str) -> None:
    """Warns from the line that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)
