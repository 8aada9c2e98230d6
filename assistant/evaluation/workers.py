"""Running many slow tasks on every core, while someone watches."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits

_T = TypeVar("_T")


def _unwatched(results: Iterable[Any], title: str, total: int) -> Iterable[Any]:
    return results


class Workers(NamedTuple):
    """`watch` passes results through, given a title and how many there will be."""

    jobs: int = 1  # processes; -1 is one a core
    watch: Callable[[Iterable[Any], str, int], Iterable[Any]] = _unwatched

    def run(self, title: str, tasks: Sequence[Callable[[], _T]]) -> list[_T]:
        """Each task's result, in order."""
        if not tasks:
            return []
        jobs = min(effective_n_jobs(self.jobs), len(tasks))
        results = Parallel(jobs, return_as="generator")(delayed(task)() for task in tasks)
        # The matrices are too small for threads to do anything but get in each other's way.
        with threadpool_limits(1):
            return list(self.watch(results, title, len(tasks)))
