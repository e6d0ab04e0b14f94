"""Talk to one kernel. Whatever it says may be the student's, so every reply is checked."""

import contextlib
import json
import queue
from collections import deque
from dataclasses import asdict
from typing import Any

from nbclient import NotebookClient
from nbformat import NotebookNode

from ..answers.plan import Plan
from .launching import Process
from .settings import KernelFault
from .watch import MIB, Watch

Content = dict[str, Any]


class Stopped(Exception):
    """The kernel reached a limit or died, and is of no more use."""

    def __init__(self, limit: str, reported: object = None) -> None:
        self.limit = limit
        self.reported = reported  # the kernel's own account of the failure, if it gave one


class _Channel:
    """As much of a Jupyter channel as nbclient uses."""

    def __init__(self) -> None:
        self.messages: deque[Content] = deque()

    async def get_msg(self, timeout: float | None = None) -> Content:
        if not self.messages:
            raise queue.Empty
        return self.messages.popleft()


class Connection:
    """A kernel client, as nbclient knows one, that can also ask for answers."""

    def __init__(self, process: Process, watch: Watch, plan: Plan) -> None:
        self.shell_channel, self.iopub_channel = _Channel(), _Channel()
        self.watch = watch
        self._process, self._plan = process, plan
        self._sent = self._cell = 0
        self._executed: Content = {}
        self._client = NotebookClient(NotebookNode(cells=[None]), allow_errors=True, record_timing=False)
        self._client.kc = self  # type: ignore[assignment]

    def start(self, folder: str) -> None:
        plan = self._plan
        self.send("start", folder=folder, assignment=plan.assignment, data=[*plan.files], limits=asdict(plan.limits))
        if problem := self._read()["content"].get("problem"):
            raise KernelFault(f"a kernel could not be set up: {problem}")
        self.watch.start()

    def run_cell(self, source: str, cell: int, seconds: float) -> Content:
        self._cell, self._executed = cell, {}
        self.watch.allow(seconds)
        self._client.execute_cell(NotebookNode(cell_type="code", source=source, metadata=NotebookNode()), 0)
        return self._checked(self._executed)

    def execute(self, code: str, store_history: bool, stop_on_error: bool) -> str:
        """nbclient's way in. It is handed only the parts of the replies that are known to be well formed."""
        self.send("execute", code=code, cell=self._cell)
        self._executed = self._read()["content"]
        if self._read()["content"] != (idle := {"execution_state": "idle"}):
            raise Stopped("crash")
        status = {"status": "ok" if self._executed.get("status") == "ok" else "error"}
        self.shell_channel.messages.append(self._message("execute_reply", status))
        self.iopub_channel.messages.append(self._message("status", idle))
        return str(self._sent)

    async def is_alive(self) -> bool:
        return self.watch.breach is None

    def send(self, kind: str, **content: object) -> None:
        self._sent += 1
        request = {"msg_id": str(self._sent), "msg_type": f"{kind}_request", "content": content}
        with contextlib.suppress(OSError):  # a dead kernel shows in the reply that does not come
            self._process.requests.write(json.dumps(request).encode() + b"\n")
            self._process.requests.flush()

    def ask(self, kind: str, seconds: float, **content: object) -> None:
        self.watch.allow(seconds)  # first, as a kernel that does not read would block the writing
        self.send(kind, **content)

    def receive(self, seconds: float) -> Content:
        self.watch.allow(seconds)
        return self._checked(self._read()["content"])

    def _checked(self, content: Content) -> Content:
        self.watch.rest()
        self.watch.check(bool(content.get("spawned")))
        if self.watch.breach in ("time", "disk", "processes", "memory"):
            raise Stopped(self.watch.breach)
        return content

    def _read(self) -> Content:
        line = self._process.replies.readline(max(self._plan.limits.answer, 1) * MIB + 1)
        with contextlib.suppress(ValueError, RecursionError):
            match message := json.loads(line):
                case {"content": dict(), "parent_header": {"msg_id": parent}} if parent == str(self._sent):
                    return dict(message)
        if self.watch.breach == "fault":
            raise KernelFault("a kernel's use of time and memory could not be measured")
        raise Stopped(self.watch.breach or "crash")

    def _message(self, kind: str, content: Content) -> Content:
        headers = {"header": {"msg_type": kind}, "parent_header": {"msg_id": str(self._sent)}}
        return {"msg_type": kind, "content": content} | headers
