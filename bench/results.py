"""Google Benchmark's JSON output, reduced to medians."""

import json
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any


class Results:
    """Looks figures up by `SECTION/JOB/WORKLOAD/CONTENDER`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._runs: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for file in folder.glob("*.runs.json"):
            for run in json.loads(file.read_text())["benchmarks"]:
                if run["run_type"] == "iteration":
                    self._runs["/".join(run["run_name"].split("/")[:4])].append(run)

    def median(self, name: str, figure: str) -> float:
        if name not in self._runs:
            raise KeyError(f"{self.folder} has no run of {name}")
        return float(statistics.median(run[figure] for run in self._runs[name]))

    def milliseconds(self, name: str) -> float:
        return self.median(name, "real_time")

    def ratio(self, contest: str, numerator: str, denominator: str) -> float:
        """One contender's time over another's."""
        above = self.milliseconds(f"{contest}/{numerator}")
        return above / self.milliseconds(f"{contest}/{denominator}")
