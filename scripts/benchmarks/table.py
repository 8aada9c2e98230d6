"""What every benchmark shares: its rows, its clock and its meetings."""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """One measurement. The ratio is above 1 where the product is the better."""

    work: str
    product: float
    unit: str = "s"
    peer: float | None = None
    peer_name: str = ""
    more_is_better: bool = False

    def __str__(self) -> str:
        cells = [self.work, self._amount(self.product), "", "", ""]
        if self.peer is not None:
            ratio = self.product / self.peer if self.more_is_better else self.peer / self.product
            cells[2:] = (
                self.peer_name,
                self._amount(self.peer),
                f"{ratio:,.{1 if ratio >= 3 else 2}f}x",
            )
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        unit = self.unit
        if unit == "s" and value < 1:
            value, unit = value * 1000, "ms"
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def show(rows: Iterable[Row]) -> None:
    print("| Work | Product | Peer | Peer's figure | Ratio |\n| --- | --- | --- | --- | --- |")
    for row in rows:
        print(row, flush=True)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall-clock time of `work`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def corpora() -> Path:
    folder = os.environ.get("MEETING_CORPORA")
    if not folder:
        sys.exit("Set MEETING_CORPORA to the folder with the corpora (see docs/evaluation.md).")
    return Path(folder)
