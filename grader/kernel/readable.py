"""Which paths a confined kernel may read: Python, its libraries and a little of the system, less what is hidden."""

import os
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

_SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/lib /usr/local/share/fonts "
    "/etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/os-release /etc/timezone "
    "/sys/devices/system/cpu /sys/fs/cgroup /dev/random /dev/urandom /dev/zero"
)
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def roots() -> set[Path]:
    """Other entries of `sys.path`, such as an editable install's, may be anyone's project, and are left out."""
    paths = [*_SYSTEM.split(), sysconfig.get_path("stdlib")]
    paths += [entry for entry in sys.path if os.path.basename(entry) in _PACKAGE_FOLDERS]
    for prefix in {sys.prefix, sys.base_prefix}:
        paths += [os.path.join(prefix, name) for name in ("bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo")]
    return {Path(path).resolve() for path in paths if os.path.exists(path)}


def installed_graders(roots: Iterable[Path]) -> set[Path]:
    """Every copy of the package, with its bundled solutions, that another Python has under the same roots."""
    patterns = ("grader", "*-packages/grader", "python*/*-packages/grader")
    return {copy.resolve() for root in roots if root.is_dir() for pattern in patterns for copy in root.glob(pattern)}


def carve(path: Path, hidden: Collection[Path]) -> Iterator[tuple[Path, bool]]:
    """Landlock only allows, so list the largest parts of `path` that hold nothing hidden.

    Each comes with whether it may be read, or only listed: imports must list the folders on `sys.path`.
    """
    if path in hidden:
        return
    within = [each for each in hidden if each.is_relative_to(path)]
    if not within:
        yield path, True
        return
    if any(Path(entry).resolve() == path for entry in sys.path):
        yield path, False
    for child in path.iterdir():
        if not child.is_symlink():  # Landlock judges a link by its target
            yield from carve(child, within)
