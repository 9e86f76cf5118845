"""Replays a branch's jobs, and quarantines each failure of a test for 30 days once it is flaky.

FOLDER has `jobs.jsonl`, oldest first. A job has `id`, `project`, `job`, `commit`, `started` and `result`.
One that failed also has `failed_classes`, and in `dir` its `output.log` and JUnit files.
"""

import argparse
import json
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

LENGTH = timedelta(days=30)


def facts(job: dict[str, Any]) -> dict[str, str]:
    own = {name: job[name] for name in ("project", "job", "commit", "started")}
    return own | {"branch": "master", "url": f"https://ci.example.com/{job['id']}"}


def write_quarantine(path: Path, fingerprints: list[str]) -> None:
    """It is in force today, so the replay's own clock decides which failures it has."""
    until = str(datetime.now(UTC).date() + LENGTH)
    label = {"id": "held", "title": "Held", "kind": "cause", "owner": "team", "quarantine": until}
    path.write_text(json.dumps(label | {"fingerprints": [*fingerprints, "0" * 12]}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugsig", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--results-only", action="store_true", help="leave out the logs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def bugsig(*words: str | Path, stdin: str = "") -> str:
            command = [args.bugsig, *words, "--format=json", f"--db={scratch}/db"]
            return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout

        passing = json.loads(bugsig("scan", "-", "--fact=result=passed", stdin="passed\n"))
        passes: list[str] = []
        ends: dict[str, datetime] = {}
        known: set[str] = set()
        red = green = 0
        for job in map(json.loads, (args.folder / "jobs.jsonl").read_text().splitlines()):
            if job["result"] == "success":
                passing["run"]["facts"] |= facts(job)
                passes.append(json.dumps(passing) + "\n")
                continue
            files = sorted((args.folder / job.get("dir", "none")).glob("*.xml" if args.results_only else "*"))
            if not files:
                continue
            if passes:
                bugsig("history", "add", "-", stdin="".join(passes))
                passes.clear()
            now, held = datetime.fromisoformat(job["started"]), Path(scratch) / "held.yaml"
            write_quarantine(held, [name for name, end in ends.items() if end >= now])
            options = [f"--fact={name}={value}" for name, value in facts(job).items()]
            report = json.loads(
                bugsig("scan", *files, "-s", held, "--record", "--fact=result=failed", *options)
            )
            red += 1
            green += not report["blocking"]
            new_classes = set(job["failed_classes"]) - known
            if new_classes and not report["blocking"]:
                print(
                    job["dir"],
                    *sorted(new_classes),
                    *(own["text"] for own in report["failures"]),
                    sep="\n    ",
                )
            known.update(job["failed_classes"])
            for failure in report["failures"]:
                if failure["history"].get("status") == "flaky" and not failure["quarantined"]:
                    ends[failure["fingerprint"]] = now + LENGTH
        print(f"{green} of {red} red jobs turned green, with {len(ends)} failures in quarantine at some time")


if __name__ == "__main__":
    main()
