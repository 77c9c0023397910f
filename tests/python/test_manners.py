"""Ctrl-C, progress, threads and processes."""

import io
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import truehit

TOWEL = {"aim": 20, "dodge": 16}


class Screen(io.StringIO):
    """Presses Ctrl-C when it is first written to, which shows that the work is under way."""

    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal

    def write(self, text):
        is_first = self.tell() == 0
        super().write(text)
        if is_first:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()


def run_for_days(**options):
    truehit.run("ohr-wiki", set=TOWEL, trials=10**15, **options)


def sample_for_hours(**options):
    truehit.sample(truehit.Rule("output a = dice(100000, 6) > 0"), trials=10**9, **options)


@pytest.mark.parametrize("work", [run_for_days, sample_for_hours])
def test_a_terminal_shows_a_bar_until_ctrl_c_stops_the_work(work, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen(is_terminal=True))
    with pytest.raises(KeyboardInterrupt):
        work()
    *_, last_shown, erased, end = screen.getvalue().split("\r")
    assert "░" in last_shown
    assert (erased, end) == (" " * len(last_shown.rstrip()), "")
    assert truehit.run("ohr-wiki", set=TOWEL, trials=10).passed


def test_a_notebook_shows_the_bar_as_output(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(sys, "stdout", screen := Screen(is_terminal=False))
    with pytest.raises(KeyboardInterrupt):
        run_for_days()
    assert "of 1 case" in screen.getvalue()


@pytest.mark.parametrize(("is_terminal", "progress"), [(False, None), (True, False)])
def test_there_is_no_bar_in_a_pipe_or_if_it_is_turned_off(is_terminal, progress, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen(is_terminal))
    threading.Timer(0.8, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        run_for_days(progress=progress)
    assert screen.getvalue() == ""


def test_ctrl_c_also_ends_a_wait_for_a_pipe_during_which_python_goes_on(folder):
    os.mkfifo("pipe.json")
    writers = []

    def interrupt_once_it_is_open():
        writers.append(os.open("pipe.json", os.O_WRONLY))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_it_is_open).start()
    with pytest.raises(KeyboardInterrupt):
        truehit.run("pipe.json")
    os.close(writers[0])


def test_ctrl_c_reaches_a_formula_that_never_returns():
    def spin():
        signal.raise_signal(signal.SIGINT)
        while True:
            pass

    with pytest.raises(KeyboardInterrupt):
        run_for_days(formulas={"hit": spin})


def cases_at(seed):
    inputs = {"aim": range(5, 30), "dodge": 16}
    formulas = {"hit": lambda aim: aim / 100}
    return truehit.run("ohr-wiki", set=inputs, seed=seed, trials=10**5, formulas=formulas).cases


def test_threads_that_run_at_once_get_what_they_would_alone():
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(cases_at, range(12)))
    assert together == [cases_at(seed) for seed in range(12)]
    assert together[0] != together[1]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_run_too():
    alone = cases_at(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(cases_at, (1,)).get(120) == alone


def test_python_may_exit_while_a_daemon_thread_is_rolling():
    script = """if True:
        import threading, truehit
        started = threading.Event()
        options = {"set": "aim=20 dodge=16".split(), "trials": 1e15,
                   "formulas": {"hit": lambda: started.set() or 0}}
        threading.Thread(target=truehit.run, args=["ohr-wiki"], kwargs=options, daemon=True).start()
        started.wait()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
