"""The seccomp filter, which closes what Landlock leaves open."""

import errno
import os
import socket
from typing import Any

_REFUSED = (
    "socket connect bind listen "
    "ptrace process_vm_readv process_vm_writev process_madvise process_mrelease kcmp migrate_pages move_pages "
    "pidfd_open pidfd_getfd pidfd_send_signal tkill rt_sigqueueinfo rt_tgsigqueueinfo "
    "setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr "
    "io_uring_setup io_uring_enter io_uring_register open_by_handle_at name_to_handle_at "
    "memfd_create memfd_secret shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl "
    "mq_open mq_unlink add_key request_key keyctl inotify_add_watch fanotify_init "
    "unshare setns mount umount2 chroot pivot_root bpf perf_event_open userfaultfd syslog"
)
# These succeed and do nothing: `shutil.copy` works, no file's mode changes, and no process leaves the kernel's group.
_IGNORED = "utime utimes futimesat utimensat setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
# The template needs these to set a kernel up, so each kernel loses them afterwards.
_IGNORED_LATER = "chmod fchmod fchmodat chown fchown lchown fchownat setsid setpgid"
_REFUSED_LATER = "setuid setgid setreuid setregid setresuid setresgid setfsuid setfsgid setgroups"
# The C library falls back on older calls, whose arguments a filter can see.
_ABSENT = "clone3 openat2 fallocate"
_NEWER_THAN_THIS_FILTER = range(451, 512)

_CLONE_NEWUSER, _CLONE_PARENT = 0x10000000, 0x8000
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 8, 15, 1024
_REFUSED_IOCTLS = {
    "FS_IOC_SETFLAGS": 0x40086602,
    "FS_IOC_FSSETXATTR": 0x401C5820,
    "FS_IOC_RESVSP": 0x40305828,
    "FS_IOC_RESVSP64": 0x4030582A,
    "FS_IOC_ZERO_RANGE": 0x40305839,
    "FS_IOC_ENABLE_VERITY": 0x40806685,
    "FIOSETOWN": 0x8901,
    "SIOCSPGRP": 0x8902,
}
_INT = 0xFFFFFFFF  # Linux ignores the upper half of an `int`, so a rule must too


class Syscalls:
    """The template loads most rules, which its kernels inherit at no cost. Raises RuntimeError without libseccomp."""

    def __init__(self, abi: int) -> None:
        import pyseccomp

        self._seccomp = pyseccomp
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        self._refuse(_REFUSED)
        self._refuse(_IGNORED, error=0)
        self._refuse(_ABSENT, error=errno.ENOSYS)
        for number in _NEWER_THAN_THIS_FILTER:
            self._filter.add_rule(pyseccomp.ERRNO(errno.ENOSYS), number)
        # asyncio needs a pair of stream sockets; a datagram socket could send to any other.
        self._refuse("socketpair", pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX))
        self._refuse("socketpair", self._masked(1, socket.SOCK_DGRAM, socket.SOCK_DGRAM))
        self._refuse("prlimit64 sched_setaffinity", pyseccomp.Arg(0, pyseccomp.NE, 0))
        for flag in (_CLONE_NEWUSER, _CLONE_PARENT):
            self._refuse("clone", self._masked(0, flag, flag))
        for command in (_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE):
            self._refuse("fcntl", self._masked(1, _INT, command))
        for command in _REFUSED_IOCTLS.values():
            self._refuse("ioctl", self._masked(1, _INT, command))
        if abi < 3:
            self._refuse("truncate")
            for name, position in (("open", 1), ("openat", 2)):
                for mode in (os.O_RDONLY, os.O_ACCMODE):
                    self._refuse(name, self._masked(position, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC))
        self._filter.load()
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        self._refuse(_REFUSED_LATER)
        self._refuse(_IGNORED_LATER, error=0)

    def load_the_rest(self, signal_only_self: bool) -> None:
        if signal_only_self:
            self._refuse("kill tgkill", self._seccomp.Arg(0, self._seccomp.NE, os.getpid()))
        self._filter.load()

    def _masked(self, position: int, mask: int, value: int) -> Any:
        return self._seccomp.Arg(position, self._seccomp.MASKED_EQ, mask, value)

    def _refuse(self, names: str, *conditions: Any, error: int = errno.EPERM) -> None:
        for name in names.split():
            number = self._seccomp.resolve_syscall(self._seccomp.Arch.NATIVE, name)
            if number >= 0:  # an architecture may lack the call
                self._filter.add_rule(self._seccomp.ERRNO(error), number, *conditions)
