"""The installed Python package against the command line and NumPy. Exits with 1 on a missed target.

Rivals take turns, and each one's best time counts.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import truehit

TOWEL = {"aim": 20, "dodge": 16}


def best_seconds(turns: int, *rivals: Callable[[], object]) -> list[float]:
    best = [float("inf")] * len(rivals)
    for _ in range(turns):
        for place, rival in enumerate(rivals):
            start = time.perf_counter()
            rival()
            best[place] = min(best[place], time.perf_counter() - start)
    return best


def report(job: str, figures: str, target: str, is_met: bool) -> bool:
    print(f"{job:<44} {figures}; target {target}{'' if is_met else ': MISSED'}")
    return is_met


def billion_trials() -> bool:
    program = Path(truehit.__file__).parent / "bin" / "truehit"
    words = ["run", "ohr-wiki", "--set=aim=20", "--set=dodge=16", "--trials=1e9", "--threads=1"]
    ours, theirs = best_seconds(
        20,
        lambda: str(truehit.run("ohr-wiki", set=TOWEL, trials=10**9, threads=1)),
        lambda: subprocess.run([str(program), *words], capture_output=True, check=True),
    )
    figures = f"{ours:.3f} s, the command line {theirs:.3f} s: {ours / theirs:.2f} times"
    return report("A billion trials", figures, "at most 1.05", ours / theirs <= 1.05)


def frame_of_cases() -> bool:
    result = truehit.run("ohr-engine", set={"aim": range(100), "dodge": range(100)}, trials=1000)
    (seconds,) = best_seconds(5, result.to_pandas)
    return report("10,000 cases as a frame", f"{seconds:.3f} s", "under 1 s", seconds < 1)


def sample(job: str, rule: str | truehit.Rule, trials: int, rival: Callable[[int], object]) -> bool:
    ours, theirs = best_seconds(
        20,
        lambda: truehit.sample(rule, set=TOWEL, trials=trials, threads=1),
        lambda: rival(trials),
    )
    each = 1e9 / trials
    figures = f"{ours * each:.2f} ns a trial, NumPy {theirs * each:.2f}: {theirs / ours:.1f} times"
    return report(f"{job}, {trials:,} trials", figures, "at least 3", theirs / ours >= 3)


def interruption() -> bool:
    pressed = []

    def press() -> None:
        pressed.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(0.5, press).start()
    try:
        truehit.run("ohr-wiki", set=TOWEL, trials=10**15, progress=False)
    except KeyboardInterrupt:
        seconds = time.perf_counter() - pressed[0]
    return report("From Ctrl-C to KeyboardInterrupt", f"{seconds:.3f} s", "under 1 s", seconds < 1)


def main() -> int:
    rng = np.random.default_rng(1)
    roll = truehit.Rule("input aim: int\ninput dodge: int\noutput roll = uniform(aim, 7 * aim)")
    met = [billion_trials(), frame_of_cases(), interruption()]
    for trials in (10**6, 10**7):
        met += [
            sample(
                "The ±75% contest",
                "ohr-wiki",
                trials,
                lambda n: rng.uniform(20, 140, n) > rng.uniform(4, 28, n),
            ),
            sample("One ±75% roll", roll, trials, lambda n: rng.uniform(20, 140, n)),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
