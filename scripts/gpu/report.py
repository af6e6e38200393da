"""What gpu-check found."""

from collections import Counter
from typing import Literal

Verdict = Literal["passed", "failed", "missed", "skipped"]


class Report:
    def __init__(self) -> None:
        self.findings: list[tuple[Verdict, str]] = []

    def add(self, verdict: Verdict, text: str) -> None:
        """Prints at once, so that a run that is cut short still leaves its results."""
        self.findings.append((verdict, text))
        print(f"{verdict:8}{text}", flush=True)

    def finish(self) -> int:
        """Repeats all that did not pass, and returns the exit code."""
        print("\nSummary")
        for verdict, text in self.findings:
            if verdict != "passed":
                print(f"{verdict:8}{text}")
        counts = Counter(verdict for verdict, _ in self.findings)
        print(
            f"{counts['passed']} passed, {counts['failed']} failed, "
            f"{counts['missed']} targets missed, {counts['skipped']} skipped"
        )
        return 1 if counts["failed"] or counts["missed"] else 0
