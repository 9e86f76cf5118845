"""What the benchmarks share: timing a process, printing a table, and making a large tracker.

They run on Linux. Peak memory needs GNU time (Debian's `time`).
"""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

Bug = dict[str, str]
Word = str | Path
IDENTIFIER = re.compile(r"\b[A-Za-z]+[a-z][A-Z][A-Za-z]+\b")


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    peak: float  # MB, or 0 if the process was not weighed
    status: int
    output: bytes

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def run(
    *command: Word, weigh: bool = False, ok: Collection[int] = (0,), stdin: IO[bytes] | None = None
) -> Usage:
    """Measures a whole process.

    A child's `ru_maxrss` starts at its parent's size, so `weigh` has the tiny GNU time start the command.
    That adds about a millisecond.
    """
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile() as kibibytes:
        scale = ["time", "--quiet", "--format=%M", f"--output={kibibytes.name}"] if weigh else []
        started = time.perf_counter()
        process = subprocess.Popen([*scale, *command], stdin=stdin or subprocess.DEVNULL, stdout=output)
        _, status, used = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        require(process.returncode in ok, f"status {process.returncode} from {' '.join(map(str, command))}")
        output.seek(0)
        peak = int(kibibytes.read() or 0) * 1024 / 1e6
        return Usage(wall, used.ru_utime + used.ru_stime, peak, process.returncode, output.read())


def median(runs: list[Usage]) -> Usage:
    """The median times, the highest peak, and the first run's output."""
    wall, cpu = statistics.median(one.wall for one in runs), statistics.median(one.cpu for one in runs)
    return Usage(wall, cpu, max(one.peak for one in runs), runs[0].status, runs[0].output)


def race(repeats: int, *rivals: Callable[[], Usage]) -> list[Usage]:
    """Each rival's median. They take turns, so that a busy moment slows them alike."""
    rounds = [[rival() for rival in rivals] for _ in range(repeats)]
    return [median(list(runs)) for runs in zip(*rounds, strict=True)]


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {otherwise}")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def arguments(usage: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path, help="a release build of bugsig")
    return parser


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder. It holds the default database, and the user's settings are put aside."""
    for name in [name for name in os.environ if name.startswith(("BUGSIG_", "RIPGREP_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="bugsig-benches-") as folder:
        os.environ["BUGSIG_DB"] = f"{folder}/db"
        yield Path(folder)


def files_in(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    require(files, f"{folder} is not a folder with files in it")
    return files


def size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def hits(scan: Usage) -> dict[str, int]:
    """By signature, from a scan that must have read everything."""
    report = scan.json()
    require(not report["problems"], f"the scan had problems: {report['problems'][:3]}")
    return {finding["signature"]: finding["hits"] for finding in report["findings"]}


def write_json_lines(path: Path, values: Iterable[object]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(value) + "\n" for value in values)
    return path


def read_bugs(path: Path) -> list[Bug]:
    content = path.read_bytes()
    lines = (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).splitlines()
    keys = ("id", "title", "body", "created")
    return [{key: bug.get(key) or "" for key in keys} for bug in map(json.loads, lines)]


def repeated(bugs: list[Bug], count: int) -> Iterator[Bug]:
    """Each copy gets new ids and its own spelling of the identifiers, so that the vocabulary grows."""
    for number in range(count):
        copy, place = divmod(number, len(bugs))
        bug = bugs[place]
        suffix = "" if copy == 0 else "x" + chr(ord("a") + copy % 26)
        yield bug | {"id": f"B-{number}", "body": IDENTIFIER.sub(rf"\g<0>{suffix}", bug["body"])}
