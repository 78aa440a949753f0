"""Run independent tasks on all cores, with shared progress and cancellation."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import cache
from threading import Event, Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from tdcs_gui.core.errors import Cancelled
from tdcs_gui.core.progress import Watch

T = TypeVar("T")

_POLL_SECONDS = 0.05


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


class TaskGroup:
    """Tasks call `check` often and `advance` for each unit done. If one fails, all stop."""

    def __init__(self, title: str, units: int, watch: Watch, jobs: int | None = None) -> None:
        self._title, self._units, self._watch = title, units, watch
        self._jobs = max(1, jobs or os.cpu_count() or 1)
        self._done = 0
        self._lock = Lock()
        self._stop = Event()

    def check(self, *_: object) -> None:
        if self._stop.is_set():
            raise Cancelled

    def advance(self, units: int = 1) -> None:
        with self._lock:
            self._done += units
        self.check()

    def run(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """Return the tasks' results in order. No thread outlives this call."""
        if not tasks:
            return []
        # Small products are fastest on one BLAS thread, with the cores spent on separate tasks.
        blas_threads = max(1, self._jobs // len(tasks))
        limit = _thread_pools().limit(limits=blas_threads, user_api="blas")
        with limit, ThreadPoolExecutor(self._jobs) as pool:
            try:
                self._watch(self._done, self._units, self._title)
                futures = [pool.submit(task) for task in tasks]
                pending = set(futures)
                while pending:
                    finished, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
                    for future in finished:
                        future.result()
                    self._watch(self._done, self._units, self._title)
            except BaseException:
                self._stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]
