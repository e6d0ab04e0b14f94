import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder


def test_the_wheel_claims_one_name_and_its_demo_runs_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[1])).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "site-packages"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["grader"]

    program = "import grader.cli, grader.course; print(grader.course.bundled_root()); grader.cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "demo", "--students", "3"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(str(installed / "grader/bundled"))
    results = json.loads((tmp_path / "demo/essentials/results.json").read_text(encoding="utf-8"))
    assert [each["status"] for each in results["submissions"]] == ["graded"] * 3
    assert all(each["score"] > 0 for each in results["submissions"])
