"""Gives the notebook its `check`. As a script, reruns the saved notebook from the top: try `--help`.

The code and the public cases are in the zip of the same name. The grader uses neither file.
"""

import importlib
import sys
import tempfile
import zipfile
from pathlib import Path

__all__ = ["check"]

LOADER = Path(__file__).absolute()
ARCHIVE = LOADER.with_suffix(".zip")
PACKAGE = f"_{LOADER.stem}.checker"

if sys.version_info < (3, 11):  # noqa: UP036
    raise ImportError("The checker needs Python 3.11 or later.")
if not zipfile.is_zipfile(ARCHIVE):
    raise ImportError(f"{ARCHIVE.name} is missing or damaged; put the handout's copy, still zipped, beside {LOADER}.")

if __name__ == "__main__" and "IPython" not in sys.modules:
    # A fresh kernel starts from real files, and none of the files beside the notebook may stand in for a library.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as unpacked, zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(unpacked)
        sys.path[:] = [unpacked, *(entry for entry in sys.path if Path(entry).resolve() != LOADER.parent.resolve())]
        sys.exit(importlib.import_module(f"{PACKAGE}.command").main(LOADER))

sys.path.append(str(ARCHIVE))
try:
    check = importlib.import_module(f"{PACKAGE}.inline").Check(LOADER)
finally:
    sys.path.remove(str(ARCHIVE))

if __name__ == "__main__":  # a notebook's `%run`
    check.before_submitting()
