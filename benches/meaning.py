#!/usr/bin/env python3
"""Times `bugs embed`, and a warm server's suggestions with and without vectors.

    benches/meaning.py target/release/bugsig bugs.jsonl.gz [--bugs 100000] [--model FOLDER]

Only the first `--embedded` bugs go through the model. The others get copies of their vectors, which take
as long to search.
"""

import json
import random
import shutil
import sqlite3
import time
import urllib.request
from pathlib import Path
from statistics import median

from company import Server
from measure import Bug, arguments, read_bugs, repeated, require, row, run, scratch, table, write_json_lines

COPY_VECTORS = """
    INSERT OR IGNORE INTO bug_vectors
    SELECT number, vector FROM bugs JOIN bug_vectors ON bug = 1 + number % ?
"""


def answer_time(server: Server, query: Bug, by_meaning: bool) -> float:
    body = json.dumps({"title": query["title"], "body": query["body"]}).encode()
    started = time.perf_counter()
    with urllib.request.urlopen(f"http://127.0.0.1:{server.port}/api/v1/suggest", body) as reply:
        require(json.load(reply)["by_meaning"] == by_meaning, "it was ranked in the other way")
    return time.perf_counter() - started


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("export", type=Path, help="bugs as JSON Lines, plain or gzipped")
    parser.add_argument("--bugs", type=int, default=100_000)
    parser.add_argument("--embedded", type=int, default=500)
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    args = parser.parse_args()
    bugs = read_bugs(args.export)
    random.Random(1).shuffle(bugs)
    with scratch() as folder:
        words, small, large = folder / "words", folder / "small", folder / "large"

        def fill(database: Path, count: int) -> None:
            export = write_json_lines(folder / "bugs.jsonl", repeated(bugs, count))
            run(args.binary, "bugs", "import", export, "--db", database)

        fill(small, args.embedded)
        used = run(args.binary, "bugs", "embed", "--model", args.model, "--db", small, weigh=True)
        table("`bugs embed`", "Bugs in a second", "In a CPU second", "Peak memory")
        row(f"{args.embedded / used.wall:.0f}", f"{args.embedded / used.cpu:.0f}", f"{used.peak:.0f} MB")

        fill(words, args.bugs)
        shutil.copytree(words, large)
        with sqlite3.connect(large / "bugsig.sqlite") as connection:
            connection.execute("ATTACH ? AS small", [str(small / "bugsig.sqlite")])
            for name in "vector_model", "bug_vectors":
                connection.execute(f"INSERT INTO {name} SELECT * FROM small.{name}")
            connection.execute(COPY_VECTORS, [args.embedded])
        connection.close()

        servers = Server(args.binary, str(words)), Server(args.binary, str(large))
        try:
            queries = bugs[-args.queries :]
            times = [(answer_time(servers[0], q, False), answer_time(servers[1], q, True)) for q in queries]
        finally:
            for server in servers:
                server.kill()
    alone, together = map(median, zip(*times, strict=True))
    table(f"A warm server with {args.bugs:,} bugs, median", "By words", "With meaning", "Ratio")
    row(f"{alone * 1e3:.0f} ms", f"{together * 1e3:.0f} ms", f"{together / alone:.2f}x")


if __name__ == "__main__":
    main()
