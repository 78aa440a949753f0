"""Run independent tasks through joblib, with shared progress and cancellation.

Tasks run on threads, which cost nothing to set up and can stream their steps. Small fits spend
much of their time waiting for the interpreter lock, so many of those go to worker processes, by
the rule in `suits_processes`.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from threading import Event, Lock
from time import monotonic
from typing import Any, NamedTuple, Protocol, TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import ThreadpoolController

from tdcs_gui.core.errors import Cancelled, InputError
from tdcs_gui.core.progress import Callback
from tdcs_gui.system.foreground import give_way

T = TypeVar("T")

#: How many cores to use (None for all), or the address of a Dask scheduler.
Jobs = int | str | None

_POLL_SECONDS = 0.02
#: So many fits win back the second or two that processes take to start.
_LEAST_FITS = 500
#: Training pixel values of one fit. Larger products keep threads busy, and are slow to send.
_MOST_VALUES = 250_000
_CONNECT_SECONDS = 10


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


class Flag(Protocol):
    """Set once a group has stopped. Each kind of worker has one that it can see."""

    def set(self) -> object: ...
    def is_set(self) -> bool: ...


@dataclass(frozen=True)
class _FileFlag:
    """For processes on this machine."""

    path: Path

    def set(self) -> None:
        self.path.touch()

    def is_set(self) -> bool:
        return self.path.exists()


@dataclass
class Monitor:
    """A task's link to its group. It calls `check` often, and `advance` for each unit done."""

    stopped: Flag
    units: int = 0
    _next_check: float = 0.0

    def check(self, *_: object) -> None:
        give_way()
        if monotonic() >= self._next_check:
            if self.stopped.is_set():
                raise Cancelled
            self._next_check = monotonic() + _POLL_SECONDS

    def advance(self, units: int = 1) -> None:
        self.units += units
        self.check()


Task = Callable[[Monitor], T]


def _attempt(
    index: int, task: Task[Any], monitor: Monitor, *, limit_blas: bool
) -> tuple[int, int, Any]:
    """Return a failure in place of raising it, so that joblib always waits for running tasks."""
    try:
        monitor.check()
        if limit_blas:
            _thread_pools().limit(limits=1, user_api="blas")
        result = task(monitor)
    except Exception as error:
        result = error
    return index, monitor.units, result


class Load(NamedTuple):
    """How much work some tasks are."""

    fits: int = 0
    #: The pixel values that each fit learns from.
    values: int = 0


_UNKNOWN_LOAD = Load()


def suits_processes(load: Load, cores: int) -> bool:
    # A frozen program has no interpreter to start workers with.
    can_start = cores > 1 and not getattr(sys, "frozen", False)
    return can_start and load.fits >= _LEAST_FITS and load.values <= _MOST_VALUES


class TaskGroup:
    """Tasks under one progress count. If one fails or the watcher cancels, all stop."""

    def __init__(self, title: str, units: int, callback: Callback, jobs: Jobs = None) -> None:
        self._title, self._units, self._callback = title, units, callback
        self._cluster = jobs if isinstance(jobs, str) else None
        self._cores = max(1, jobs) if isinstance(jobs, int) else cpu_count()
        self._done = 0

    def run(
        self,
        tasks: Sequence[Task[T]],
        local: int = 0,
        on_result: Callable[[int, T], object] | None = None,
        load: Load = _UNKNOWN_LOAD,
    ) -> list[T]:
        """Return the tasks' results in order. No thread outlives this call.

        The first `local` tasks always run in this process; the others must be picklable.
        """
        self._callback(self._done, self._units, self._title)
        # Small products are fastest on one BLAS thread, with the cores spent on separate tasks.
        limit = _thread_pools().limit(
            limits=max(1, self._cores // max(len(tasks), 1)), user_api="blas"
        )
        with limit, ThreadPoolExecutor(1) as dispatcher:
            batch = _Batch(tasks, on_result)
            future = dispatcher.submit(self._dispatch, batch, local, load)
            try:
                while wait([future], _POLL_SECONDS).not_done:
                    self._callback(self._done + batch.units, self._units, self._title)
            except BaseException:
                batch.stop()
                if batch.backend == "loky":
                    # Workers may be starting up, or deep in a product, and hold nothing of value.
                    get_reusable_executor(reuse=True).shutdown(wait=False, kill_workers=True)
                raise
            future.result()
        self._done += batch.units
        self._callback(self._done, self._units, self._title)
        return [batch.results[index] for index in range(len(tasks))]

    def _dispatch(self, batch: "_Batch", local: int, load: Load) -> None:
        count = len(batch.tasks)
        if not (self._cluster or suits_processes(load, self._cores)):
            local = count
        batch.run(range(local), "threading", self._cores, Event())
        if self._cluster:
            with _cluster(self._cluster) as flag:
                batch.run(range(local, count), "dask", -1, flag)
        elif local < count:
            with tempfile.TemporaryDirectory() as folder:
                batch.run(range(local, count), "loky", self._cores, _FileFlag(Path(folder, "stop")))


class _Batch:
    def __init__(
        self,
        tasks: Sequence[Task[Any]],
        on_result: Callable[[int, Any], object] | None,
    ) -> None:
        self.tasks, self._on_result = tasks, on_result
        self._monitors = [Monitor(Event()) for _ in tasks]
        #: That of the workers that are running now, which must not go away while it is being set.
        self._flag: Flag | None = None
        self._lock = Lock()
        self.results: dict[int, Any] = {}
        self.backend = ""
        self.stopped = False

    @property
    def units(self) -> int:
        return sum(monitor.units for monitor in self._monitors)

    def stop(self) -> None:
        with self._lock:
            self.stopped = True
            if self._flag:
                self._flag.set()

    def run(self, indices: range, backend: str, workers: int, flag: Flag) -> None:
        with self._lock:
            if self.stopped:
                return
            self.backend, self._flag = backend, flag
        for index in indices:
            self._monitors[index].stopped = flag
        try:
            self._collect(indices, backend, workers)
        finally:
            with self._lock:
                self._flag = None

    def _collect(self, indices: range, backend: str, workers: int) -> None:
        calls = (
            delayed(_attempt)(
                index, self.tasks[index], self._monitors[index], limit_blas=backend != "threading"
            )
            for index in takewhile(lambda _: not self.stopped, indices)
        )
        failure = None
        parallel = Parallel(
            workers, None if backend == "dask" else backend, "generator_unordered", batch_size=1
        )
        for index, units, result in parallel(calls):
            self._monitors[index].units = units
            if isinstance(result, Exception):
                failure = failure or result
                self.stop()
            else:
                self.results[index] = result
                if self._on_result:
                    self._on_result(index, result)
        if failure:
            raise failure


@contextmanager
def _cluster(address: str) -> Iterator[Flag]:
    """Its workers may have no disk in common with this machine, so the scheduler keeps the flag."""
    try:
        import distributed  # noqa: PLC0415 - an optional extra
    except ImportError as error:
        raise InputError(
            "A cluster needs Dask. Install this package with its extra “cluster”."
        ) from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client, parallel_config(backend="dask"):
        yield distributed.Event(client=client)
