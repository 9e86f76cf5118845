"""What `bugsig run` adds to a command that prints 1 GB, beside `cat` in its place."""

import argparse
import tempfile
from pathlib import Path

from measure import median, run

FAILURE = Path(__file__).parent.parent / "examples" / "flaky-test.log"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugsig", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        block = Path(scratch) / "block"
        lines = (
            f"[{number}/99999] Compiling shop/module_{number * 7919 % 10007}.c\n" for number in range(300_000)
        )
        block.write_text("".join(lines)[:9_999_999] + "\n")
        command = f"for _ in $(seq 100); do cat {block}; done; cat {FAILURE}; exit $0"
        wrapper = f"{args.bugsig.resolve()} run --db {scratch}/db"
        cases = {
            "through cat": f"sh -c '{command}' 1 | cat",
            "passes": f"{wrapper} -- sh -c '{command}' 0",
            "fails": f"{wrapper} -- sh -c '{command}' 1",
            "fails, with --record": f"{wrapper} --record -- sh -c '{command}' 1",
        }
        floor = None
        print(f"{'':22}{'CPU':>8}{'ratio':>8}{'peak':>10}")
        for name, script in cases.items():
            quiet = f"({script}) >/dev/null 2>&1"
            usage = median([run("sh", "-c", quiet, weigh=True, ok=(0, 1)) for _ in range(args.repeats)])
            floor = floor or usage.cpu
            print(f"{name:22}{usage.cpu:7.1f}s{usage.cpu / floor:7.1f}x{usage.peak:7.0f} MB")


if __name__ == "__main__":
    main()
