"""Pack the running grader as a wheel, so that a set-up installs this very version and needs no index to have it."""

import base64
import hashlib
import io
import stat
import zipfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path

from grader.course.folder import PACKAGE
from grader.errors import UserError

DISTRIBUTION = "regression-grader"
# A new release of any of these could move a grade in the middle of a course.
_PINNED = ("matplotlib", "numpy", "pandas", "patsy", "scikit-learn", "scipy", "seaborn", "statsmodels")
_WHEEL = "Wheel-Version: 1.0\nGenerator: regression-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def carried_grader(modules: Iterable[str]) -> dict[str, bytes]:
    """A wheel, and the requirements.txt that installs it when pip is run in their folder."""
    installed = metadata.distribution(DISTRIBUTION)
    stem = f"regression_grader-{installed.version}"
    # Without the bundled course: each set-up has its own, and the solutions need not travel.
    files = {f"grader/{name}": data for name, data in files_in(PACKAGE).items() if not name.startswith("bundled/")}
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    wheel = f"{stem}-py3-none-any.whl"
    return {wheel: zipped(files), "requirements.txt": f"./{wheel}\n{_pinned(modules)}".encode()}


def _pinned(modules: Iterable[str]) -> str:
    """Requirements for the numerical libraries and an assignment's own modules, at the versions installed here."""
    names, tops = set(_PINNED), {module.partition(".")[0] for module in modules}
    providers = metadata.packages_distributions() if tops else {}
    for module in sorted(tops):
        if module not in providers:
            raise UserError(f"The assignment needs {module}, which is not installed here; install it and try again.")
        names.update(providers[module])
    return "".join(f"{name}=={metadata.version(name).partition('+')[0]}\n" for name in sorted(names))


def files_in(folder: Path) -> dict[str, bytes]:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    wanted = (name for name in names if not any(part == "__pycache__" or part[0] == "." for part in name.parts))
    return {name.as_posix(): (folder / name).read_bytes() for name in wanted}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes. Scripts are marked as executable."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the modes would be ignored
            member.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
