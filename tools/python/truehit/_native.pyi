from typing import Any, Generic, TypeAlias, TypedDict, TypeVar

from numpy.typing import NDArray

_Outcome = TypeVar("_Outcome")

# A case's id, and the inputs that a formula names.
Point: TypeAlias = tuple[str, dict[str, Any]]

# An output's name, its values, where its `given` fails, and for a choice the names of the values.
Column: TypeAlias = tuple[str, NDArray[Any], NDArray[Any] | None, list[str]]

class News(TypedDict):
    done: bool
    warnings: list[str]
    progress: str
    question: tuple[int, list[Point]] | None  # a formula's place in start_call()'s list

class Job(Generic[_Outcome]):
    def fileno(self) -> int: ...
    def take_news(self) -> News: ...
    def answer(self, values: list[float], /) -> None: ...
    def stop(self) -> None: ...
    def take_outcome(self) -> _Outcome: ...

class Report:
    def start_writing(self, format: str, /) -> Job[str]: ...

class Reply(TypedDict):
    passed: bool
    report: Report | None
    results: Report | None  # a run's, without the comparison
    comparison: Report | None
    text: str | None
    notes: list[str]
    troubles: list[str]  # cases that ended in an error, and files that could not be read

version: str

def start_call(
    command: str,
    arguments: dict[str, list[bytes]],
    files: dict[bytes, bytes],
    formulas: list[tuple[bytes, list[tuple[str, bool]]]],
    /,
) -> Job[Reply]: ...
def start_sample(
    arguments: dict[str, list[bytes]], files: dict[bytes, bytes], /
) -> Job[list[Column]]: ...
def start_saving(path: bytes, text: bytes, /) -> Job[str]: ...
def format_for_report(path: bytes, /) -> str: ...
def check_delivery(path: bytes, extension: str, /) -> None: ...
def declared_arguments() -> dict[str, list[str]]: ...
def format_names() -> list[str]: ...
