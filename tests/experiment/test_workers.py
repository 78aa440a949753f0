"""Threads, worker processes and a cluster all give the same numbers."""

import os
import pickle
from functools import partial
from time import sleep

import pytest

from tdcs_gui import Cancelled, InputError
from tdcs_gui.core.progress import no_callback
from tdcs_gui.experiment import tasks
from tests.support import rates

RUN = "-m", "tdcs:dims=3..5", "-m", "lda", "--split", "random:4", "--repeats", 8
SWEEP = "-m", "tisop", "-m", "pca", "--over", "dims=2..4", "--split", "random:4", "--repeats", 8


def results(tdcs, faces, *options):
    commands = ("run", *RUN), ("run", *RUN, "--select", "test"), ("sweep", *SWEEP)
    return [
        rates(tdcs.json(command, faces, *own, *options)["results"]) for command, *own in commands
    ]


@pytest.fixture
def processes(monkeypatch):
    monkeypatch.setattr(tasks, "suits_processes", lambda load, cores: cores > 1)


@pytest.mark.parametrize(
    ("count", "values", "cores", "expected"),
    [
        (2000, 200_000, 2, True),
        (2000, 200_000, 1, False),
        (80, 200_000, 2, False),
        (2000, 5_000_000, 2, False),
    ],
)
def test_only_many_small_fits_go_to_processes(count, values, cores, expected):
    assert tasks.suits_processes(tasks.Load(count, values), cores) == expected


def test_worker_processes_give_the_same_numbers(tdcs, faces, processes):
    assert results(tdcs, faces, "--jobs", 2) == results(tdcs, faces, "--jobs", 1)


def test_the_first_tasks_stay_in_this_process(processes):
    ran_in = tasks.TaskGroup("", 0, no_callback, 2).run([lambda _: os.getpid()] * 20, local=2)
    assert [process == os.getpid() for process in ran_in] == [True] * 2 + [False] * 18


def test_a_cancel_or_a_fault_stops_worker_processes(processes, tmp_path):
    parent, running = os.getpid(), tmp_path / "running"

    def work(fault, monitor):
        sleep(0.01)
        if os.getpid() != parent and fault:
            raise InputError("the cause")
        while os.getpid() != parent:
            running.touch()
            monitor.check()

    def cancel(done, total, text):
        if running.exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        tasks.TaskGroup("", 0, cancel, 2).run([partial(work, False)] * 20)
    with pytest.raises(InputError, match="the cause"):
        tasks.TaskGroup("", 0, no_callback, 2).run([partial(work, False), partial(work, True)] * 10)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed", reason="the extra “cluster” is not installed")
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        yield cluster


def test_cancel_reaches_a_clusters_workers_with_no_path_of_this_machine(cluster, tmp_path):
    running, seen = tmp_path / "running", tmp_path / "seen"

    def work(monitor):
        seen.write_bytes(pickle.dumps(monitor))
        running.touch()
        while True:
            monitor.check()

    def cancel(done, total, text):
        if running.exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        tasks.TaskGroup("", 0, cancel, cluster.scheduler_address).run([work])
    assert b"pathlib" not in seen.read_bytes()


def test_a_loopback_dask_cluster(tdcs, faces, cluster):
    assert results(tdcs, faces, "--cluster", cluster.scheduler_address) == results(tdcs, faces)
    assert cluster.scheduler.n_tasks > 10
    assert "No Dask scheduler" in tdcs.error("run", faces, "--cluster", "nonsense://127.0.0.1:1")
