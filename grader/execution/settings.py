"""How kernels are started and confined, and whether this system can confine them."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]


class KernelFault(Exception):
    """The grader failed, not the notebook."""


@dataclass(frozen=True)
class Settings:
    confined: bool = True
    warm: bool = True
    hidden: Sequence[str | os.PathLike[str]] = ()  # never readable, even under a folder that kernels may read
    require_landlock: bool = True  # if not, root may fall back on running kernels as other users, as on Gradescope
    own_user: bool = True  # under root, each kernel runs as a user of its own
    max_abi: int | None = None  # use no more of Landlock than an older Linux has


def confinement_problem(settings: Settings | None = None) -> str | None:
    """Why this system cannot confine a kernel, as a clause; None if it can."""
    settings = settings or Settings()
    if sys.platform != "linux":
        return "confinement needs Linux"
    if not _landlock_abi(settings):
        if not settings.require_landlock and os.geteuid() == 0:
            return None
        return "this Linux has no Landlock, which needs version 5.13 or later with Landlock switched on"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError):
        return "libseccomp is not installed"
    return None


def confinement_options(settings: Settings) -> dict[str, Any]:
    """What a template needs to confine its kernels."""
    hidden = [PACKAGE, *settings.hidden]
    if (PACKAGE.parent / "pyproject.toml").exists():
        hidden.append(PACKAGE.parent)
    hidden += filter(None, map(os.environ.get, ("PIP_CACHE_DIR", "UV_CACHE_DIR", "XDG_CACHE_HOME")))
    paths = [os.path.realpath(path) for path in hidden]
    return {"hidden": paths, "abi": _landlock_abi(settings), "own_user": settings.own_user}


def _landlock_abi(settings: Settings) -> int:
    import landlockpy

    try:
        abi = landlockpy.abi_version()
    except landlockpy.LandlockError:  # a container's own filter may refuse the call
        return 0
    return abi if settings.max_abi is None else min(abi, settings.max_abi)
