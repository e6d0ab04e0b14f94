"""Classroom 50 runs this in the student's checkout. It scores the notebook with the handout's checker."""

import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

BUNDLE = Path(__file__).resolve().parent
BAD_FILE = 2


def checked(assignment: str) -> tuple[dict[str, Any], str]:
    """The verdicts by name, and why there are none. The checker is the bundle's, never the student's copy."""
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        command = [sys.executable, "-I", f"{BUNDLE / assignment}_checker.py", f"{assignment}.ipynb"]
        done = subprocess.run([*command, f"--json={results}"], capture_output=True, text=True, errors="replace")
        for line in (done.stdout + done.stderr).splitlines():
            print("|", line.replace("##[", "## ["))  # so that the runner takes none of it for a command
        if done.returncode == BAD_FILE:
            return {}, done.stderr.strip()
        if done.returncode not in (0, 1) or not results.exists():
            sys.exit("The checker failed, so there is no score.")
        return {each["name"]: each for each in json.loads(results.read_bytes())["exercises"]}, ""


def main() -> None:
    terms = json.loads((BUNDLE / "terms.json").read_bytes())
    install = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "-r", str(BUNDLE / "requirements.txt")]
    subprocess.run(install, check=True)
    verdicts, trouble = checked(terms["assignment"])
    tests = []
    for name, points in terms["points"].items():
        verdict = verdicts.get(name, {"status": "", "score": 0, "message": trouble})
        tests.append(
            {
                "test-name": name,
                "passed": verdict["status"] == "correct",
                "score": round((verdict["score"] or 0) * terms["scale"]),
                "max-score": round(points * terms["scale"]),
                "message": verdict["message"],
            }
        )
    result = {
        "schema": "classroom50/result/v1",
        "classroom": os.environ["CLASSROOM"],
        "assignment": os.environ["ASSIGNMENT"],
        "submission": os.environ["SUBMISSION_TAG"],
        "commit": os.environ["COMMIT_URL"],
        "release": os.environ["RELEASE_URL"],
        "review": os.environ.get("REVIEW_URL") or os.environ["COMMIT_URL"],
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",  # the runner puts the commit's time in its place
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }
    Path("result.json").unlink(missing_ok=True)  # it could be a link
    Path("result.json").write_text(json.dumps(result, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
