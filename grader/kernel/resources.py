"""Limits that Linux enforces at once, ahead of the grader's watchdog."""

import resource

from ..answers.plan import Limits

MAX_OPEN_FILES = 256


def limit_resources(folder: str, limits: Limits) -> None:
    with open("/proc/self/statm") as sizes:
        loaded = int(sizes.read().split()[5]) * resource.getpagesize()
    set_limit(resource.RLIMIT_DATA, loaded + limits.memory * 2**20)
    set_limit(resource.RLIMIT_FSIZE, limits.disk * 2**20)
    set_limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    set_limit(resource.RLIMIT_CORE, 0)
    with open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")  # a machine out of memory ends a kernel, not the grader


def set_limit(which: int, value: int) -> None:
    _, ceiling = resource.getrlimit(which)
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(which, (value, value))
