#!/usr/bin/env python3
"""Times `bugs import` and `suggest` on a large tracker, beside an SQLite FTS5 query of the same words.

    benches/suggest.py target/release/bugsig bugs.jsonl.gz [--bugs 220000]

The export's bugs are repeated up to the wanted number. Each copy gets new ids, and its own spelling of
the identifiers, so that the vocabulary grows as a real tracker's does.
"""

import argparse
import gzip
import json
import os
import random
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

Bug = dict[str, str]
IDENTIFIER = re.compile(r"\b[A-Za-z]+[a-z][A-Z][A-Za-z]+\b")
FTS5_QUERY = "SELECT rowid FROM bugs WHERE bugs MATCH ? ORDER BY bm25(bugs, 5, 1) LIMIT 10"


def read(path: Path) -> list[Bug]:
    content = path.read_bytes()
    lines = (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).splitlines()
    keys = ("id", "title", "body", "created")
    return [{key: bug.get(key) or "" for key in keys} for bug in map(json.loads, lines)]


def repeated(bugs: list[Bug], count: int) -> Iterator[Bug]:
    for number in range(count):
        copy, place = divmod(number, len(bugs))
        bug = bugs[place]
        suffix = "" if copy == 0 else "x" + chr(ord("a") + copy % 26)
        yield bug | {"id": f"B-{number}", "body": IDENTIFIER.sub(rf"\g<0>{suffix}", bug["body"])}


def run(*command: str | Path) -> tuple[float, float]:
    """The seconds of the whole process, and its peak resident memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6


def time_import(binary: Path, bugs: list[Bug], count: int, folder: Path) -> Path:
    export, database = folder / f"{count}.jsonl", folder / f"db-{count}"
    with export.open("w") as file:
        file.writelines(json.dumps(bug) + "\n" for bug in repeated(bugs, count))
    seconds, megabytes = run(binary, "bugs", "import", export, "--db", database)
    size = export.stat().st_size / 1e6
    print(f"import of {count:,} bugs ({size:.0f} MB): {seconds:.1f} s, peak {megabytes:.0f} MB", flush=True)
    return database


def time_suggest(binary: Path, database: Path, query: Bug) -> float:
    report = database.with_name("report.txt")
    report.write_text(query["body"])
    return run(binary, "suggest", report, f"--title={query['title']}", "--db", database)[0]


def time_fts5(connection: sqlite3.Connection, query: Bug) -> float:
    """The query alone, on an open connection."""
    words = dict.fromkeys(re.findall(r"\w+", f"{query['title']} {query['body']}".lower()))
    started = time.perf_counter()
    connection.execute(FTS5_QUERY, [" OR ".join(f'"{word}"' for word in words)]).fetchall()
    return time.perf_counter() - started


def summary(name: str, seconds: list[float]) -> None:
    median, slowest = statistics.median(seconds) * 1e3, max(seconds) * 1e3
    print(f"{name}: median {median:.0f} ms, slowest {slowest:.0f} ms of {len(seconds)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("export", type=Path, help="bugs as JSON Lines, plain or gzipped")
    parser.add_argument("--bugs", type=int, default=220_000)
    parser.add_argument("--queries", type=int, default=50)
    args = parser.parse_args()
    bugs = read(args.export)
    queries = random.Random(1).sample(bugs, args.queries)
    with tempfile.TemporaryDirectory() as scratch:
        time_import(args.binary, bugs, args.bugs // 10, Path(scratch))
        database = time_import(args.binary, bugs, args.bugs, Path(scratch))
        summary("suggest, whole process", [time_suggest(args.binary, database, query) for query in queries])
        connection = sqlite3.connect(Path(scratch) / "fts5.sqlite")
        with connection:
            connection.execute("CREATE VIRTUAL TABLE bugs USING fts5(title, body, tokenize='porter')")
            connection.executemany("INSERT INTO bugs VALUES (:title, :body)", repeated(bugs, args.bugs))
            connection.execute("INSERT INTO bugs(bugs) VALUES ('optimize')")
        summary("FTS5, query alone", [time_fts5(connection, query) for query in queries])


if __name__ == "__main__":
    main()
