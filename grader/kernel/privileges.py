"""Give up root in a kernel: become a user of its own, and keep no capability but one for reading."""

import ctypes
import os

_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2
_PR_SET_DUMPABLE, _PR_SET_KEEPCAPS, _PR_SET_NO_NEW_PRIVS = 4, 8, 38
_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE = 47, 2
_CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_Header, _Sets = ctypes.c_uint32 * 2, ctypes.c_uint32 * 6


def spare_user() -> int | None:
    """A user id that no account or other kernel has; None where there is none to take."""
    if os.geteuid() != 0:
        return None
    with open("/proc/self/uid_map") as lines:
        ranges = [range(int(first), int(first) + int(count)) for first, _, count in map(str.split, lines)]
    candidates = (2**30 + os.getpid(), 20_000 + os.getpid() % 40_000)  # a container may map only 65,536
    return next((user for user in candidates if any(user in each for each in ranges)), None)


def become(user: int, folder: str) -> None:
    for parent, _, names in os.walk(folder):
        for path in (parent, *(os.path.join(parent, name) for name in names)):
            os.chown(path, user, user)
    _prctl(_PR_SET_KEEPCAPS, 1)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    _prctl(_PR_SET_DUMPABLE, 1)  # or /proc/self would be root's


def drop_capabilities(keep_reading: bool) -> None:
    """Python may live in root's home, so under Landlock, which rules on every read, a kernel may pass file modes."""
    header, sets = _Header(_CAPABILITY_VERSION, 0), _Sets()
    _check(_libc.capget(header, sets))
    held = [each for each in (_CAP_DAC_READ_SEARCH, _CAP_DAC_OVERRIDE) if keep_reading and sets[1] >> each & 1]
    kept = 1 << held[0] if held else 0  # Docker grants only the second
    _check(_libc.capset(header, _Sets(kept, kept, kept)))
    if held:
        _prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE, held[0])
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)


def _prctl(option: int, first: int, second: int = 0) -> None:
    _check(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def _check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
