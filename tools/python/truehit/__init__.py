"""Rolls a game's random formula, solves it exactly, and checks what is claimed.

    result = truehit.run("ohr-wiki", set={"aim": 20, "dodge": 16})
    result.cases[0].outputs["hit"].exact

Each function is the command of its name, and each keyword that command's option. Most share these:

    set           Inputs by name. A range, list or array sweeps one, and a dict is a group.
    case          Only the case with this name or id.
    seed          In place of each scenario's own.
    threads       One a core by default. It never changes a result.
    exact_budget  The seconds of work allowed for a case's exact values, 1 by default.
    exact_memory  The megabytes allowed for them, 256 by default.
    alpha         The chance of any false alarm in the whole call, 0.001 by default.
    confidence    The intervals' level, 0.95 by default.
    encoding      That of files which are not Unicode, such as "shift-jis".
    progress      Whether to show a bar. By default there is one in a terminal or a notebook.
"""

from truehit import _native
from truehit._commands import diff, examples, explain, rate, rules, run, solve
from truehit._errors import InputError, InputWarning
from truehit._importers import import_kancolle, import_kancolle_log, import_ohr
from truehit._logs import fit, sample, simulate
from truehit._records import Record
from truehit._results import Result, RunResult
from truehit._texts import Log, Rule, Scenario

__version__: str = _native.version

__all__ = [
    "InputError",
    "InputWarning",
    "Log",
    "Record",
    "Result",
    "Rule",
    "RunResult",
    "Scenario",
    "diff",
    "examples",
    "explain",
    "fit",
    "import_kancolle",
    "import_kancolle_log",
    "import_ohr",
    "rate",
    "rules",
    "run",
    "sample",
    "simulate",
    "solve",
]
