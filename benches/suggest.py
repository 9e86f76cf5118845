#!/usr/bin/env python3
"""Times `bugs import` and `suggest` on a large tracker, beside an SQLite FTS5 query of the same words.

    benches/suggest.py target/release/bugsig bugs.jsonl.gz [--bugs 220000]

The export's bugs are repeated up to the wanted number. Each copy gets new ids, and its own spelling of
the identifiers, so that the vocabulary grows as a real tracker's does.
"""

import random
import re
import sqlite3
import time
from pathlib import Path
from statistics import median

from measure import Bug, arguments, read_bugs, repeated, require, row, run, scratch, table, write_json_lines

FTS5_QUERY = "SELECT rowid FROM bugs WHERE bugs MATCH ? ORDER BY bm25(bugs, 5, 1) LIMIT 10"


def time_imports(binary: Path, bugs: list[Bug], most: int, folder: Path) -> Path:
    table("`bugs import`", "Bugs", "Export", "Wall time", "Over the first", "Peak memory")
    seconds = []
    for count in (most // 10, most):
        export = write_json_lines(folder / "bugs.jsonl", repeated(bugs, count))
        database = folder / f"db-{count}"
        used = run(binary, "bugs", "import", export, "--db", database, "--format=json", weigh=True)
        require(used.json()["added"] == count, f"{used.json()['added']} bugs of {count} were added")
        seconds.append(used.wall)
        size, growth = f"{export.stat().st_size / 1e6:.0f} MB", f"{used.wall / seconds[0]:.1f}x"
        row(f"{count:,}", size, f"{used.wall:.1f} s", growth, f"{used.peak:.0f} MB")
    return database


def time_suggest(binary: Path, database: Path, query: Bug) -> float:
    report = database.with_name("report.txt")
    report.write_text(query["body"])
    return run(binary, "suggest", report, f"--title={query['title']}", "--db", database).wall


def time_fts5(connection: sqlite3.Connection, query: Bug) -> float:
    """The query alone, on an open connection."""
    words = dict.fromkeys(re.findall(r"\w+", f"{query['title']} {query['body']}".lower()))
    started = time.perf_counter()
    connection.execute(FTS5_QUERY, [" OR ".join(f'"{word}"' for word in words)]).fetchall()
    return time.perf_counter() - started


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("export", type=Path, help="bugs as JSON Lines, plain or gzipped")
    parser.add_argument("--bugs", type=int, default=220_000)
    parser.add_argument("--queries", type=int, default=50)
    args = parser.parse_args()
    bugs = read_bugs(args.export)
    queries = random.Random(1).sample(bugs, args.queries)
    with scratch() as folder:
        database = time_imports(args.binary, bugs, args.bugs, folder)
        connection = sqlite3.connect(folder / "fts5.sqlite")
        with connection:
            connection.execute("CREATE VIRTUAL TABLE bugs USING fts5(title, body, tokenize='porter')")
            connection.executemany("INSERT INTO bugs VALUES (:title, :body)", repeated(bugs, args.bugs))
            connection.execute("INSERT INTO bugs(bugs) VALUES ('optimize')")
        pairs = [(time_suggest(args.binary, database, bug), time_fts5(connection, bug)) for bug in queries]
    ours, theirs = zip(*pairs, strict=True)
    table(f"{len(queries)} queries on {args.bugs:,} bugs", "Engine", "Median", "Slowest", "Over bugsig")
    for name, seconds in ("`suggest`, whole process", ours), ("FTS5, query alone", theirs):
        ratio = median(seconds) / median(ours)
        row(name, f"{median(seconds) * 1e3:.0f} ms", f"{max(seconds) * 1e3:.0f} ms", f"{ratio:.1f}x")


if __name__ == "__main__":
    main()
