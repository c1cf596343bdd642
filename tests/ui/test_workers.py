"""Real processes. A slow job here runs until the test lets it end, so no outcome depends on speed."""

import gc
import multiprocessing
import os
import subprocess
import sys
import time
import weakref
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from functools import partial

import numpy as np
import psutil
import pytest

from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.fitting.groups import grouping
from lsviz.errors import LsvizError
from lsviz.spec import Formula, Spec
from lsviz.ui.visits import workers
from tests.browser.driver import ROOT

PATIENCE = 90
remembered = []


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def pid(*_, progress=None):
    return os.getpid()


def new_array(progress):
    return np.ones(9)


def held(gate, data=None, *, progress):
    """Notes each start beside the gate, and ends when the gate exists."""
    if data is not None:
        remember(data)
    with gate.with_suffix(".starts").open("a") as file:
        print(os.getpid(), file=file)
    progress(0.5)
    while not gate.exists():
        time.sleep(0.01)
    return gate.name


def deaf(gate, *, progress):
    while True:
        with suppress(KeyboardInterrupt):
            held(gate, progress=progress)


def starts(gate):
    return [int(line) for line in gate.with_suffix(".starts").read_text().split()]


def remember(data, fail=False, progress=None):
    cycle = [data]
    cycle.append(cycle)
    remembered.extend([weakref.ref(data), weakref.ref(grouping(("a",), "patient", ("Ann", "Bo")))])
    if fail:
        raise LsvizError("Row 3 is wrong.", [2])


def still_held(gate, *, progress):
    held(gate, progress=progress)
    return [reference() is not None for reference in remembered]


def result(job):
    return job.future.result(PATIENCE)


def begun(function, *arguments):
    job = workers.start(function, *arguments)
    until(lambda: job.share_done == 0.5)
    return job


def pids():
    return {process.pid for process in multiprocessing.active_children()}


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_until_idle():
    until(lambda: not workers._running and sum(each.process.is_alive() for each in workers._ready) == 3)


@pytest.fixture(scope="module", autouse=True)
def stopped_at_the_end():
    yield
    workers.stop()
    until(lambda: not pids())


def called(function, *args):
    return result(workers._submit(partial(function, *args)))


@pytest.fixture(autouse=True)
def warm():
    workers.warm_up()
    wait_until_idle()


def test_results_and_errors_come_back():
    assert called(divmod, 7, 2) == (3, 1)
    with pytest.raises(LsvizError, match="Row 3") as caught:
        result(workers.start(remember, np.ones(3), fail=True))
    assert caught.value.rows == (2,)
    with pytest.raises(Exception, match=r"pickle|local object"):
        called(lambda: 0)
    with pytest.raises(TypeError, match="pickle"):
        called(memoryview, b"")


def test_killed_workers_are_replaced_whether_idle_or_starting():
    for number in (first := pids()):
        psutil.Process(number).kill()
    job = workers.start(pid)
    until(lambda: pids() - first)
    psutil.Process(min(pids() - first)).kill()
    assert result(job) not in first


def test_a_death_fails_only_the_job_in_that_process(tmp_path):
    victim, other = begun(held, tmp_path / "victim"), begun(held, tmp_path / "other")
    psutil.Process(*starts(tmp_path / "victim")).kill()
    with pytest.raises(LsvizError, match="was stopped"):
        result(victim)
    (tmp_path / "other").touch()
    assert result(other) == "other"
    with pytest.raises(workers.Unfinished):
        called(os._exit, 1)


def test_jobs_fail_while_no_process_can_start_and_then_recover(monkeypatch):
    def refuse(_):
        raise OSError("Cannot allocate memory")

    with monkeypatch.context() as patch:
        patch.setattr(workers._context.Process, "start", refuse)
        for number in pids():
            psutil.Process(number).kill()
        with pytest.raises(LsvizError, match="memory"):
            result(workers.start(pid))
    assert result(workers.start(pid))


def test_a_small_job_passes_ten_slow_ones_which_all_finish(tmp_path):
    before, gates = pids(), [tmp_path / str(number) for number in range(10)]
    slow = [begun(held, gate) for gate in gates[:3]]
    assert not any(job.queued for job in slow)
    slow += [workers.start(held, gate) for gate in gates[3:]]
    assert result(workers.start(pid)) in before
    until(lambda: all(gate.with_suffix(".starts").exists() for gate in gates))
    assert called(pid) in before
    assert [job.queued for job in slow] == [False] * 2 + [True] * 8

    gates[0].touch()
    until(lambda: len(starts(gates[2])) == 2)  # The first to give way is the first to go on.
    assert called(pid) in before
    for gate in gates:
        gate.touch()
    assert [result(job) for job in slow] == [gate.name for gate in gates]
    assert [len(starts(gate)) for gate in gates] == [1] * 2 + [2] * 8
    assert pids() == before and not any(job.queued for job in slow)


def test_cancelling_is_immediate_and_spares_the_processes(tmp_path):
    before = pids()
    jobs = [begun(held, tmp_path / str(number)) for number in range(4)]
    assert jobs[2].queued
    for job in jobs:
        job.cancel()
        assert wait([job.future], 0).done and not job.queued
        with pytest.raises(CancelledError):
            job.future.result(0)
    wait_until_idle()
    assert pids() == before


def test_searches_cut_short_do_not_spoil_later_ones():
    x = np.linspace(0, 10, 3000)
    columns = {"x": x, "y": 3 * np.exp(-0.5 * x)}
    peaks = " + ".join(f"h{k}*exp(-((x - m{k})/w{k})^2)" for k in range(40))
    for delay in np.linspace(0, 0.3, 8):
        jobs = [workers.start(fit_columns, columns, Spec(("x",), "y", Formula(peaks))) for _ in range(3)]
        time.sleep(delay)
        for job in jobs:
            job.cancel()
        fit = result(workers.start(fit_columns, columns, Spec(("x",), "y", Formula("a*exp(-b*x)"))))
        assert fit.values == pytest.approx([3, 0.5])


def test_a_job_that_will_not_stop_loses_its_process(tmp_path):
    job = begun(deaf, tmp_path / "gate")
    process = psutil.Process(*starts(tmp_path / "gate"))
    job.cancel()
    until(lambda: is_gone(process))


def test_a_job_has_a_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_MOST_SECONDS", 0.1)
    with pytest.raises(LsvizError, match="too large to finish"):
        result(workers.start(held, tmp_path / "gate"))
    wait_until_idle()


def test_no_data_outlive_their_job(tmp_path):
    gc.disable()  # The server must not need a collection.
    try:
        data = [np.ones(9) for _ in range(6)]
        jobs = [workers.start(remember, data[0]), workers.start(remember, data[1], fail=True)]
        wait([job.future for job in jobs])
        jobs += [begun(held, tmp_path / str(number), data[number]) for number in range(2, 6)]
        for job in jobs:
            job.cancel()
        references = [weakref.ref(each) for each in (*data, result(workers.start(new_array)))]
        del data
        until(lambda: all(reference() is None for reference in references))
    finally:
        gc.enable()
    checks = [begun(still_held, tmp_path / "gate") for _ in range(3)]  # One in each process.
    (tmp_path / "gate").touch()
    found = [is_held for job in checks for is_held in result(job)]
    assert len(found) >= 12 and not any(found)


def test_workers_end_with_a_killed_server_even_in_a_search(tmp_path):
    script = (
        "import pathlib, sys; from tests.ui.test_workers import begun, deaf;"
        "begun(deaf, pathlib.Path(sys.argv[1])); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with psutil.Popen([sys.executable, "-c", script, tmp_path / "gate"], cwd=ROOT, **pipes) as server:
        server.stdout.readline()
        children = server.children(recursive=True)
        server.kill()
    assert len(children) >= 3
    until(lambda: all(map(is_gone, children)))
