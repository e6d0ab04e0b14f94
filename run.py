"""Set up an environment in .venv if need be, then run the grader, its tests or its benchmarks.

python run.py demo        any `grader` command
python run.py test        the test suite; further arguments go to pytest
python run.py benchmark   the benchmarks; see its --help
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv; this takes a minute or two, once.", file=sys.stderr)
    if not list(PYTHON.parent.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    subprocess.call([PYTHON, "-m", "compileall", "-q", ROOT / "grader"])
    if extras and not shutil.which("chromium"):
        subprocess.call([PYTHON, "-m", "playwright", "install", "--only-shell", "chromium"])
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before anything has checked the version
        sys.exit("regression-grader needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", "--dist", "loadfile", *arguments[1:]], cwd=ROOT)
    if arguments[:1] == ["benchmark"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-P", "-m", "benchmarks", *arguments[1:]])
    install("")
    command = [str(PYTHON), "-m", "grader", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl-C and `kill` reach the grader itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
