"""What one measurement yields."""

import math
import statistics
from collections.abc import Sequence

# By name, such as median_ms, p95_ms, cpu_ms, peak_mib and n.
Figures = dict[str, float]


def latencies(times_ms: Sequence[float]) -> Figures:
    figures = {"median_ms": statistics.median(times_ms), "n": len(times_ms)}
    if len(times_ms) > 1:
        figures["slowest_ms"] = max(times_ms)
    if len(times_ms) >= 20:
        figures["p95_ms"] = sorted(times_ms)[math.ceil(0.95 * len(times_ms)) - 1]
    return figures


def middle_run(runs: Sequence[Figures]) -> Figures:
    """The run that took the median time."""
    return sorted(runs, key=lambda run: run["median_ms"])[len(runs) // 2] | {"n": len(runs)}
