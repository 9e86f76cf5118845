#!/usr/bin/env python3
"""Loads `bugsig serve` on loopback, first alone and then while `bugs import` runs again and again.

    benches/server.py target/release/bugsig bugs.jsonl.gz [--bugs 22000] [--clients 32] [--seconds 30]

The export's bugs are repeated up to the wanted number, and each import edits every one of them. A client
keeps its connection, and sends its next request as soon as it has an answer. The clients, the server and
the import share the machine's cores. An error or a wrong answer is a failure.
"""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

from measure import Bug, arguments, read_bugs, repeated, require, row, run, scratch, table, write_json_lines

ROUTES = ["suggest", "search", "scan", "page"]
SAMPLES = 6
PROGRESS = "".join(f"ok  \texample.com/project/package{number}\t0.{number}s\n" for number in range(2500))
LOG = f"{PROGRESS}panic: test timed out after 10m0s\n".encode()


class Answer(NamedTuple):
    route: str
    outcome: str
    seconds: float


class Load(NamedTuple):
    answers: list[Answer]
    seconds: float
    memory: list[str]
    imports: list[float]


def request(route: str, bug: Bug) -> tuple[str, bytes | None, str]:
    """The path, the body, and what a right answer contains."""
    draft = json.dumps({"title": bug["title"], "body": bug["body"]}).encode()
    words = urlencode({"q": " ".join(re.findall(r"\w+", bug["title"])[:6])})
    return {
        "suggest": ("/api/v1/suggest", draft, '"B-'),
        "search": (f"/api/v1/search?{words}", None, '"B-'),
        "scan": ("/api/v1/scan?name=build.log", LOG, '"go-test-timed-out"'),
        "page": (f"/bugs/{bug['id']}", None, bug["id"]),
    }[route]


def client(port: int, bugs: list[Bug], deadline: float, seed: int) -> list[Answer]:
    rng, answers = random.Random(seed), []
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while time.perf_counter() < deadline:
            route = rng.choice(ROUTES)
            path, body, expected = request(route, rng.choice(bugs))
            started = time.perf_counter()
            try:
                connection.request("POST" if body else "GET", path, body)
                response = connection.getresponse()
                outcome = "ok" if expected.encode() in response.read() else "wrong answer"
                outcome = outcome if response.status == 200 else f"status {response.status}"
            except (OSError, HTTPException) as error:
                outcome = type(error).__name__
                connection.close()
            answers.append(Answer(route, outcome, time.perf_counter() - started))
    return answers


def importer(binary: Path, exports: list[Path], deadline: float) -> list[float]:
    seconds, turns = [], itertools.cycle(exports)
    while exports and time.perf_counter() < deadline:
        used = run(binary, "bugs", "import", next(turns), "--format=json")
        require(used.json()["updated"] and not used.json()["unchanged"], "an import left bugs unchanged")
        seconds.append(used.wall)
    return seconds


@contextmanager
def serving(binary: Path) -> Iterator[tuple[int, int]]:
    """The process id and the port of a new server."""
    command = [str(binary), "serve", "--listen", "127.0.0.1:0"]
    with ThreadPoolExecutor() as pool, subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            line = server.stderr.readline()
            require(line.startswith("Listening on http://127.0.0.1:"), f"the server said: {line}")
            warnings = pool.submit(shutil.copyfileobj, server.stderr, sys.stderr)
            yield server.pid, int(re.findall(r":(\d+)", line)[0])
        finally:
            server.terminate()
        warnings.result()
    require(server.returncode == 0, f"the server ended with status {server.returncode}")


def resident(pid: int) -> str:
    kibibytes = dict(re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
    return "{:.0f} MB ({:.0f})".format(*(int(kibibytes[key]) * 1024 / 1e6 for key in ("VmRSS", "RssAnon")))


def load(binary: Path, bugs: list[Bug], exports: list[Path], clients: int, seconds: float) -> Load:
    with serving(binary) as (pid, port), ThreadPoolExecutor(clients + 1) as pool:
        started, memory = time.perf_counter(), [resident(pid)]
        imports = pool.submit(importer, binary, exports, started + seconds)
        running = [pool.submit(client, port, bugs, started + seconds, seed) for seed in range(clients)]
        for _ in range(SAMPLES):
            time.sleep(seconds / SAMPLES)
            memory.append(resident(pid))
        answers = [answer for one in running for answer in one.result()]
        return Load(answers, time.perf_counter() - started, memory, imports.result())


def figures(load: Load, route: str) -> tuple[float, float, float]:
    """Requests per second, and the median and 99th percentile in milliseconds."""
    times = sorted(answer.seconds * 1e3 for answer in load.answers if route in (answer.route, "all"))
    require(times, f"no request for {route} was made; give it more seconds")
    return len(times) / load.seconds, median(times), times[len(times) * 99 // 100]


def show(title: str, loads: dict[str, Load], seconds: float) -> None:
    table(title, "Route", "Server", "Requests/s", "Over alone", "Median", "p99", "Errors")
    for route, (name, one) in itertools.product([*ROUTES, "all"], loads.items()):
        rate, middle, p99 = figures(one, route)
        outcomes = Counter(answer.outcome for answer in one.answers if route in (answer.route, "all"))
        errors = ", ".join(f"{outcome}: {count}" for outcome, count in outcomes.items() if outcome != "ok")
        ratio = f"{rate / figures(loads['alone'], route)[0]:.2f}x"
        row(route, name, f"{rate:.0f}", ratio, f"{middle:.0f} ms", f"{p99:.0f} ms", errors or 0)
    moments = [f"{seconds * sample / SAMPLES:.0f} s" for sample in range(SAMPLES + 1)]
    table(
        "The server's resident memory, and in brackets the part that is not mapped files", "Server", *moments
    )
    for name, one in loads.items():
        row(name, *one.memory)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("export", type=Path, help="bugs as JSON Lines, plain or gzipped")
    parser.add_argument("--bugs", type=int, default=22_000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30)
    args = parser.parse_args()
    bugs = list(repeated(read_bugs(args.export), args.bugs))
    # A title of a word or two may rightly find nothing.
    asked = [bug for bug in bugs if len(re.findall(r"\w+", bug["title"])) >= 4]
    with scratch() as folder:
        first = write_json_lines(folder / "first.jsonl", bugs)
        edits = (bug | {"body": bug["body"] + "\nSeen again."} for bug in bugs)
        edited = write_json_lines(folder / "edited.jsonl", edits)
        run(args.binary, "bugs", "import", first)
        loads = {
            name: load(args.binary, asked, exports, args.clients, args.seconds)
            for name, exports in {"alone": [], "during imports": [edited, first]}.items()
        }
    imports = loads["during imports"].imports
    title = f"{args.bugs:,} bugs, {args.clients} clients, scans of {len(LOG) / 1e3:.0f} kB"
    show(f"{title}; imports: {len(imports)}, median {median(imports):.1f} s", loads, args.seconds)
    require(
        all(answer.outcome == "ok" for one in loads.values() for answer in one.answers), "requests failed"
    )


if __name__ == "__main__":
    main()
