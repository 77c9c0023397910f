"""A pytest plugin that shows the table of a failed result.

pytest cuts the message of `assert r.passed, r` to 240 characters. This module stands outside the
package so that tests which never use truehit do not load it.
"""

from __future__ import annotations

import sys
import traceback
from collections.abc import Generator
from typing import Any

import pytest


# The older kind of wrapper, since any pytest beside the package loads this.
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(
    call: pytest.CallInfo[None],
) -> Generator[None, Any, None]:
    """Adds each failed result in the function whose assertion failed."""
    report = (yield).get_result()
    truehit = sys.modules.get("truehit")
    if truehit and report.failed and call.excinfo and call.excinfo.errisinstance(AssertionError):
        *_, (frame, _) = traceback.walk_tb(call.excinfo.tb)
        results = {id(v): v for v in frame.f_locals.values() if isinstance(v, truehit.Result)}
        report.sections += [("truehit", str(r)) for r in results.values() if not r.passed]
