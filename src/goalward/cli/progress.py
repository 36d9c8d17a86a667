"""Live progress on a terminal's stderr. It appears only once a run has lasted a moment."""

from time import monotonic
from typing import TYPE_CHECKING

from goalward.api.runs.run import DOING, Run
from goalward.frontend.printing import show_number

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 0.3  # a quick run never pays for importing rich
SECONDS_BETWEEN_FRAMES = 0.1


class Progress:
    """Drawn from the run's own polls, so it needs no thread."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._next_frame = monotonic() + QUIET_SECONDS
        self._live: Live | None = None
        run.listeners.append(self._draw)

    def close(self) -> None:
        """Erase it."""
        if self._live:
            self._live.stop()

    def _draw(self) -> None:
        if monotonic() < self._next_frame:
            return
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        if self._live is None:
            self._spinner = Spinner("line", style="cyan")
            self._live = Live(
                self._spinner,
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        self._spinner.update(text=Text(progress_line(self._run)))
        self._live.refresh()
        self._next_frame = monotonic() + SECONDS_BETWEEN_FRAMES


def progress_line(run: Run) -> str:
    result = run.result()
    parts = [f"{DOING[run.phase]} {result.seconds.total:.1f} s"]
    if run.phase == "search":
        costs = {
            "best plan": result.cost,
            "metric": result.distinct_metric,
            "lower bound": result.lower_bound,
            "least h": run.in_units(run.counts.total().best_h) or None,
        }
        parts += [f"{name} {show_number(cost)}" for name, cost in costs.items() if cost is not None]
        if result.plans:
            parts.append(f"{len(result.plans):,} found")
        parts.append(f"{result.expanded:,} expanded")
    return ", ".join([*parts, f"{result.peak_memory_mb:,.0f} MiB"])
