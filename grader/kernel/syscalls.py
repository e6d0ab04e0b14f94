"""The seccomp filter, which closes what Landlock leaves open."""

import errno
import os
import socket
from typing import Any

_REFUSED = (
    "socket connect bind listen "
    "setuid setgid setreuid setregid setresuid setresgid setfsuid setfsgid setgroups "
    "ptrace process_vm_readv process_vm_writev process_madvise process_mrelease kcmp migrate_pages move_pages "
    "pidfd_open pidfd_getfd pidfd_send_signal tkill rt_sigqueueinfo rt_tgsigqueueinfo "
    "setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr "
    "io_uring_setup io_uring_enter io_uring_register open_by_handle_at name_to_handle_at "
    "memfd_create memfd_secret shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl "
    "mq_open mq_unlink add_key request_key keyctl inotify_add_watch fanotify_init "
    "unshare setns mount umount2 chroot pivot_root bpf perf_event_open userfaultfd syslog"
)
# These succeed and do nothing: `shutil.copy` works, no file's mode changes, and no process leaves the kernel's group.
_IGNORED = (
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat "
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid"
)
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
    """Built once in the template, and loaded by each kernel. Raises RuntimeError without libseccomp."""

    def __init__(self, abi: int) -> None:
        import pyseccomp

        self._seccomp = pyseccomp
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        for names, error in ((_REFUSED, errno.EPERM), (_IGNORED, 0), (_ABSENT, errno.ENOSYS)):
            for name in names.split():
                self._refuse(name, error=error)
        for number in _NEWER_THAN_THIS_FILTER:
            self._filter.add_rule(pyseccomp.ERRNO(errno.ENOSYS), number)
        # asyncio needs a pair of stream sockets; a datagram socket could send to any other.
        self._refuse("socketpair", pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX))
        self._refuse("socketpair", self._masked(1, socket.SOCK_DGRAM, socket.SOCK_DGRAM))
        for name in ("prlimit64", "sched_setaffinity"):
            self._refuse(name, pyseccomp.Arg(0, pyseccomp.NE, 0))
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

    def load(self, signal_only_self: bool) -> None:
        if signal_only_self:
            for name in ("kill", "tgkill"):
                self._refuse(name, self._seccomp.Arg(0, self._seccomp.NE, os.getpid()))
        self._filter.load()

    def _masked(self, position: int, mask: int, value: int) -> Any:
        return self._seccomp.Arg(position, self._seccomp.MASKED_EQ, mask, value)

    def _refuse(self, name: str, *conditions: Any, error: int = errno.EPERM) -> None:
        # An older libseccomp may not know a name, and an architecture may lack the call.
        number = self._seccomp.resolve_syscall(self._seccomp.Arch.NATIVE, name)
        if number >= 0:
            self._filter.add_rule(self._seccomp.ERRNO(error), number, *conditions)
