"""From inside a notebook, find its saved file and have it rerun by a process of its own."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ..judging.key import Key
from ..judging.verdict import Verdict
from ..notebooks import read_notebook
from ..notebooks.names import defining_cells
from .packed import rebuild
from .rehearsal import Rehearsal
from .session import Session


def rerun_saved(
    loader: Path, key: Key, session: Session, notebook: str | Path | None, show: Callable[[Verdict], None]
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(notebook) if notebook else _from_colab(Path(folder), key) or _own_file(loader, key, session)
        if path.is_file():
            saved = time.time() - path.stat().st_mtime
            ago = f"{saved:.0f} seconds" if saved < 120 else f"{saved / 60:,.0f} minutes"
            print(f"Rerunning {path.name}, as saved {ago} ago, in a fresh kernel.", flush=True)
        results = Path(folder, "results.json")
        home = Path.cwd() if path.is_relative_to(folder) else path.parent
        command = [sys.executable, "-X", "utf8", str(loader), f"--json={results}", f"--files={home}", "--", str(path)]
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, encoding="utf-8")
        if not results.exists():
            print(done.stderr.strip())
            return
        rehearsal = rebuild(Rehearsal, results.read_bytes())
        unsaved = _unsaved(key, session, path)
    for verdict in rehearsal.to_show:
        show(verdict)
    print(rehearsal.summary())
    if unsaved:
        print(f"\nThe saved file lacks the code that you last ran for {', '.join(unsaved)}. Save, and run this again.")


def _own_file(loader: Path, key: Key, session: Session) -> Path:
    """VS Code and Jupyter name the notebook when the kernel starts; it may have been renamed since."""
    namespace = session.shell.user_ns if session.shell else {}
    named = filter(None, (namespace.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")))
    paths = (path for name in named for path in (Path(name), Path(Path(name).name)))
    usual = loader.with_name(f"{key.assignment}.ipynb")
    return next((path for path in paths if path.suffix == ".ipynb" and path.is_file()), usual)


def _from_colab(folder: Path, key: Key) -> Path | None:
    """Colab keeps the notebook in the browser, and not on the runtime's disk."""
    if "google.colab" not in sys.modules:
        return None
    reply = importlib.import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=60)
    if not reply:
        return None
    path = folder / f"{key.assignment}.ipynb"
    path.write_text(json.dumps(reply["ipynb"]), encoding="utf-8")
    return path


def _unsaved(key: Key, session: Session, path: Path) -> list[str]:
    code, saved = session.code, {source.strip() for source in read_notebook(path.read_bytes()).code}
    latest = {each.name: code[cells[-1] - 1] for each in key.exercises if (cells := defining_cells(code, each.name))}
    return [name for name, source in latest.items() if source.strip() not in saved]
