#!/usr/bin/env python3
"""Measures how often the first failure is the marked reason, and what finding failures costs.

    benches/failures.py target/release/bugsig LABELLED... [--repeats 11]

Each LABELLED folder holds logs and a labels.jsonl, with one line for each log:
{"file": "a.log", "result": "failed", "lines": [[first, last], ...]}
"""

import json
import re
from functools import partial
from pathlib import Path

from measure import Usage, arguments, race, row, run, scratch, table

NEAR = 2
EXCERPTS = 3
LARGE = 200 << 20
BARE_EXIT = re.compile(r"Process completed with exit code|\" (failed and )?exited with \d|Job failed: exit ")

Marks = list[list[int]]


def labelled(folder: Path) -> list[tuple[Path, Marks]]:
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    return [
        (folder / own["file"], own["lines"]) for own in labels if own["result"] == "failed" and own["lines"]
    ]


def scan(binary: Path, run_path: Path) -> Usage:
    return run(
        binary, "scan", run_path, "--fact", "result=failed", "--format", "json", "-j", "1", "--limit", "0"
    )


def touches(marks: Marks, first: int, last: int) -> bool:
    return any(start <= last and first <= end for start, end in marks)


def accuracy(binary: Path, folder: Path) -> None:
    logs, right, shown = labelled(folder), 0, 0
    for log, marks in logs:
        failures = scan(binary, log).json()["failures"]
        line = failures[0]["line"]
        right += touches(marks, line - NEAR, line + NEAR) and not BARE_EXIT.search(failures[0]["text"])
        excerpts = [failure["excerpt"] for failure in failures[:EXCERPTS]]
        shown += any(touches(marks, own["line"], own["line"] + own["text"].count("\n")) for own in excerpts)
    row(folder.name, len(logs), f"{right / len(logs):.2f}", f"{shown / len(logs):.2f}")


def cost(binary: Path, name: str, logs: list[Path], repeats: int) -> None:
    """A run that passed is only matched. One process scans all the logs, and keeps what it learns."""
    command: list[str | Path] = [binary, "scan", "--each", *logs, "--format=json", "-j1"]
    scans = (partial(run, *command, f"--fact=result={result}") for result in ("failed", "passed"))
    whole, matching = race(repeats, *scans)
    megabytes = sum(log.stat().st_size for log in logs) / 1e6
    row(name, f"{megabytes:.1f} MB", f"{matching.cpu * 1e3:.0f} ms", f"{whole.cpu / matching.cpu:.2f}x")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("labelled", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=11)
    args = parser.parse_args()
    with scratch() as folder:
        table("Where the failure is", "Logs", "Count", "The first failure's line", "One of three excerpts")
        for labelled_folder in args.labelled:
            accuracy(args.binary, labelled_folder)
        logs = [log for own in args.labelled for log, _ in labelled(own)]
        logs.sort(key=lambda log: log.stat().st_size)
        table("CPU time of a scan", "Log", "Size", "Matching alone", "With failures")
        cost(args.binary, "The median log", [logs[len(logs) // 2]], args.repeats)
        cost(args.binary, "The largest log", logs[-1:], args.repeats)
        cost(args.binary, "Each log, in one process", logs, args.repeats)
        joined = b"".join(log.read_bytes() for log in logs)
        one_step = re.sub(rb"##\[|travis_|The command|Finished: |marked build", b"", joined)
        for name, text in [("All logs as one", joined), ("The same as one step", one_step)]:
            (folder / "build.log").write_bytes(text * (LARGE // len(joined) + 1))
            cost(args.binary, name, [folder / "build.log"], args.repeats)


if __name__ == "__main__":
    main()
