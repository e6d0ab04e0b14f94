"""Remove a kernel's scratch folder, whatever was done to it."""

import contextlib
import os
import shutil
import subprocess


def remove(folder: str) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.exists(folder):  # too deep for Python, or with unreadable folders
        for command in (["chmod", "-R", "u+rwX", folder], ["rm", "-rf", folder]):
            subprocess.run(command, stderr=subprocess.DEVNULL, check=False)
