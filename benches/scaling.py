#!/usr/bin/env python3
"""Times `scan` with two threads, on ten times the input, on compressed input, and with the built-in catalog.

    benches/scaling.py target/release/bugsig LOGS [-s SIGNATURES] [--run UNPACKED_RUN]

LOGS is a folder of plain text files; the temporary folder needs room for two copies. SIGNATURES take the
place of the built-in catalog, except in the last table. Needs ripgrep, gzip, xz and tar.
"""

import itertools
import os
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import Usage, Word, arguments, files_in, hits, race, require, row, run, scratch, size, table

LITERAL = "connection refused"
PACKED_BYTES = 64_000_000  # xz would take minutes to pack more


@dataclass
class Bench:
    binary: Path
    catalog: list[Word]
    repeats: int

    def scan(self, path: Path, threads: int = 1) -> Callable[[], Usage]:
        return partial(
            run, self.binary, "scan", path, f"-j{threads}", "--format=json", *self.catalog, weigh=True
        )

    def pair(self, path: Path) -> Callable[[], Usage]:
        """The slower of two scans side by side, which shows what the machine's second core is worth."""

        def both() -> Usage:
            with ThreadPoolExecutor() as pool:
                scans = [pool.submit(self.scan(path)) for _ in range(2)]
                return max((scan.result() for scan in scans), key=lambda used: used.wall)

        return both

    def stream(self, file: Path, times: int) -> Callable[[], Usage]:
        def piped() -> Usage:
            with subprocess.Popen(["cat", *[file] * times], stdout=subprocess.PIPE) as cat:
                options = ["-j1", "--format=json", *self.catalog]
                return run(self.binary, "scan", "-", *options, weigh=True, stdin=cat.stdout)

        return piped

    def threads(self, logs: Path, large: Path) -> None:
        columns = "Input", "One thread", "Two threads", "Speed-up", "Two separate scans gain"
        table("Two threads, wall time", *columns)
        for name, path in (f"{len(files_in(logs)):,} files", logs), ("one file", large):
            one, two, pair = race(self.repeats, self.scan(path, 1), self.scan(path, 2), self.pair(path))
            require(one.output == two.output, f"the report on {name} depends on the number of threads")
            name = f"{size([large]) / 1e6:,.0f} MB in {name}"
            gains = f"{one.wall / two.wall:.2f}x", f"{2 * one.wall / pair.wall:.2f}x"
            row(name, f"{one.wall:.2f} s", f"{two.wall:.2f} s", *gains)

    def tenfold(self, logs: Path, large: Path) -> None:
        links = logs.with_name("links")
        for copy in range(10):
            shutil.copytree(logs, links / str(copy), copy_function=os.link)
        columns = "Input", "CPU time", "At ten times", "Ratio", "Peak memory", "At ten times"
        table(f"From {size([large]) / 1e6:,.0f} MB to ten times that, one thread", *columns)
        for name, rivals in {
            "files": (self.scan(logs), self.scan(links)),
            "one stream": (self.stream(large, 1), self.stream(large, 10)),
        }.items():
            one, ten = race(self.repeats, *rivals)
            require(read(ten) == 10 * read(one), f"{name}: bugsig did not read ten times the bytes")
            found = hits(ten)
            wrong = [key for key, count in hits(one).items() if found.get(key) != 10 * count]
            require(not wrong, f"{name}: {wrong[:5]} did not get ten times the hits")
            times = f"{one.cpu:.2f} s", f"{ten.cpu:.2f} s", f"{ten.cpu / one.cpu:.1f}x"
            row(name, *times, f"{one.peak:.0f} MB", f"{ten.peak:.0f} MB")

    def compressed(self, plain: Path) -> None:
        gzipped, archive = plain.with_suffix(".log.gz"), plain.with_suffix(".tar.xz")
        run("gzip", "--keep", plain)
        run("tar", "-I", "xz -3 -T1", "-cf", archive, "-C", plain.parent, plain.name)
        megabytes = size([plain]) / 1e6
        columns = "Format", "bugsig, plain", "bugsig, packed", "Tool", "Unpacking alone", "bugsig over tool"
        table(f"{megabytes:,.0f} MB of text, one thread, MB/s of CPU time", *columns)
        for name, file, tool in ("gzip", gzipped, "zcat"), ("tar.xz", archive, "xz -dc"):
            unpack = partial(run, "sh", "-c", f'exec {tool} "$0" > /dev/null', file)
            bare, ours, theirs = race(self.repeats, self.scan(plain), self.scan(file), unpack)
            require((read(ours), hits(ours)) == (read(bare), hits(bare)), f"{name} changes the result")
            speeds = [f"{megabytes / used.cpu:,.0f}" for used in (bare, ours, theirs)]
            row(name, *speeds[:2], f"`{tool}`", speeds[2], f"{ours.cpu / theirs.cpu:.2f}x the time")

    def built_in(self, small: Path, unpacked: Path | None) -> None:
        def rivals(path: Path, *options: str) -> list[Callable[[], Usage]]:
            ripgrep = partial(run, "rg", "-j1", "-uuu", "-c", LITERAL, path, ok=(0, 1))
            return [partial(run, self.binary, "scan", path, "--format=json", *options), ripgrep]

        def show(name: str, ours: float, theirs: float) -> None:
            row(name, f"{ours * 1e3:.1f} ms", f"{theirs * 1e3:.1f} ms", f"{ours / theirs:.1f}x")

        table("The built-in catalog, beside one literal", "Input", "bugsig", "ripgrep", "bugsig over ripgrep")
        if unpacked:
            ours, theirs = race(3 * self.repeats, *rivals(unpacked, "-j1"))
            files = files_in(unpacked)
            require(ours.json()["run"]["files"], f"bugsig read nothing in {unpacked}")
            name = f"a run of {size(files) / 1e6:,.0f} MB in {len(files):,} files, one thread, CPU time"
            show(name, ours.cpu, theirs.cpu)
        for name, options in ("with its failures", []), ("matching only", ["--fact=result=passed"]):
            ours, theirs = race(7 * self.repeats, *rivals(small, *options))
            require(read(ours) == size([small]), "bugsig did not read all of the small log")
            show(f"a log of {size([small]) / 1e6:.1f} MB, {name}, wall time", ours.wall, theirs.wall)


def read(scan: Usage) -> int:
    return int(scan.json()["run"]["bytes"])


def joined(files: list[Path], target: Path, limit: float = float("inf")) -> Path:
    """One file of the files' lines, which ends with the line that reaches the limit."""
    written = 0
    with target.open("wb") as output:
        for line in itertools.chain.from_iterable(file.read_bytes().splitlines(True) for file in files):
            written += output.write(line if line.endswith((b"\n", b"\r")) else line + b"\n")
            if written >= limit:
                break
    return target


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("logs", type=Path)
    parser.add_argument("-s", "--signatures", type=Path)
    parser.add_argument("--run", type=Path, help="an unpacked run, such as a must-gather")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    files = files_in(args.logs)
    catalog = ["--no-builtin", "-s", args.signatures] if args.signatures else []
    # Hundreds of jobs' logs are no one failed run, so these scans only match.
    bench = Bench(args.binary, [*catalog, "--fact=result=passed"], args.repeats)
    with scratch() as folder:
        # Hard links cannot cross file systems, so they point at a copy.
        logs, large = shutil.copytree(args.logs, folder / "logs"), joined(files, folder / "large.log")
        bench.threads(logs, large)
        bench.tenfold(logs, large)
        bench.compressed(joined(files, folder / "packed.log", PACKED_BYTES))
        bench.built_in(joined(files, folder / "small.log", 1e6), args.run)


if __name__ == "__main__":
    main()
