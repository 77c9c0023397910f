"""Waits for the engine's thread, and meanwhile serves it."""

from __future__ import annotations

import select
import sys
import time
from collections.abc import Callable, Sequence
from typing import TextIO, TypeVar

from truehit import _native
from truehit._errors import warn

_Outcome = TypeVar("_Outcome")

# A signal that reaches another thread does not end a wait.
_LOOK_MILLISECONDS = 100

# Work that is told to stop ends far sooner, unless it is waiting for a pipe.
_STOP_SECONDS = 0.5


class _ProgressLine:
    """One line that is written over, which terminals and notebooks both understand."""

    def __init__(self, wanted: bool | None) -> None:
        # A notebook shows standard error as an error.
        in_notebook = "ipykernel" in sys.modules
        self._stream: TextIO | None = sys.stdout if in_notebook else sys.stderr
        self._wanted = True if wanted is None and in_notebook else wanted
        self._width = 0

    def show(self, text: str) -> None:
        if self._stream is None or self._wanted is False:
            return
        if self._wanted or self._stream.isatty():
            padded, self._width = text.ljust(self._width), len(text)
            self._stream.write("\r" + padded + ("" if text else "\r"))
            self._stream.flush()

    def erase(self) -> None:
        if self._width > 0:
            self.show("")


def finish(
    job: _native.Job[_Outcome],
    progress: bool | None = False,
    formulas: Sequence[Callable[[list[_native.Point]], list[float]]] = (),
    *,
    warns: bool = True,
) -> _Outcome:
    """Gives the job's outcome. Any exception here, as from Ctrl-C or a formula, stops the job."""
    line = _ProgressLine(progress)
    waiter = select.poll()
    waiter.register(job, select.POLLIN)
    try:
        while True:
            waiter.poll(_LOOK_MILLISECONDS)
            news = job.take_news()
            for warning in news["warnings"] if warns else ():
                line.erase()
                warn(warning)
            if news["done"]:
                return job.take_outcome()
            if news["progress"]:
                line.show(news["progress"])
            if news["question"]:
                index, points = news["question"]
                job.answer(formulas[index](points))
    finally:
        job.stop()
        deadline = time.monotonic() + _STOP_SECONDS
        while not job.take_news()["done"] and time.monotonic() < deadline:
            waiter.poll(_LOOK_MILLISECONDS)
        line.erase()
