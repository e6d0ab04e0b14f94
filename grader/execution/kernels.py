"""The source of kernels for one run of the grader: a fresh one for each notebook, each in a folder of its own."""

import contextlib
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from ..answers.plan import Plan
from ..answers.run import Run
from ..kernel import scratch
from .launching import Cold, Launcher, Template
from .settings import KernelFault, Settings, confinement_problem
from .watch import TICK, Watch

if TYPE_CHECKING:
    from .connection import Connection

_LOADED_IF_MENTIONED = ("sklearn", "requests")


class Kernels:
    """Entering starts the template without waiting for it. Leaving ends every kernel, in whichever thread."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._template: Template | None = None
        self._launchers: set[Launcher] = set()
        self._watches: set[Watch] = set()

    def __enter__(self) -> Self:
        if self._settings.confined and (problem := confinement_problem(self._settings)):
            raise KernelFault(f"kernels cannot be confined: {problem}")
        if self._settings.warm and sys.platform == "linux":
            self._launcher()
        threading.Thread(target=self._keep_watch, name="watchdog", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed.set()
        for watch in tuple(self._watches):
            watch.end("crash")
        for launcher in tuple(self._launchers):
            launcher.close()

    def run(self, plan: Plan, code: Sequence[str], files: Mapping[str, bytes] = MappingProxyType({})) -> Run:
        """Run a notebook's code cells beside its submitted files. Several threads may call this at once."""
        from .sitting import Sitting  # nbclient loads while the template does

        texts = [*code, *(data.decode(errors="replace") for name, data in files.items() if name.endswith(".py"))]
        mentioned = [name for name in _LOADED_IF_MENTIONED if any(name in text for text in texts)]
        try:
            return Sitting(plan, code).run(lambda: self._kernel(plan, files, [*mentioned, *plan.packages]))
        except OSError as error:
            raise KernelFault(f"a kernel could not be set up: {error}") from error

    @contextlib.contextmanager
    def _kernel(self, plan: Plan, files: Mapping[str, bytes], modules: list[str]) -> Iterator["Connection"]:
        from .connection import Connection, Stopped

        with contextlib.ExitStack() as cleanup:
            launcher = self._launcher()
            if launcher is not self._template:
                cleanup.callback(self._launchers.discard, launcher)
                cleanup.callback(launcher.close)
            folder = tempfile.mkdtemp(dir=launcher.root)
            cleanup.callback(scratch.remove, folder)
            _furnish(Path(folder), plan, files)
            process = launcher.launch(modules)
            cleanup.callback(launcher.release, process.pid)
            cleanup.callback(process.close)
            watch = Watch(process.pid, folder, plan.limits)
            cleanup.callback(self._watches.discard, watch)
            cleanup.callback(watch.end)
            self._watches.add(watch)
            self._refuse_if_closed()
            connection = Connection(process, watch, plan)
            try:
                connection.start(folder)
            except Stopped:
                raise launcher.fault() from None
            yield connection
            self._refuse_if_closed()

    def _launcher(self) -> Launcher:
        settings = self._settings
        with self._lock:
            self._refuse_if_closed()
            launcher: Launcher
            if not settings.warm or sys.platform != "linux":
                launcher = Template(settings) if settings.confined else Cold()
            elif self._template is None or self._template.ended:
                launcher = self._template = Template(settings)
            else:
                launcher = self._template
            self._launchers.add(launcher)
            return launcher

    def _refuse_if_closed(self) -> None:
        if self._closed.is_set():
            raise KernelFault("grading was stopped")

    def _keep_watch(self) -> None:
        while not self._closed.wait(TICK):
            for watch in tuple(self._watches):
                try:
                    watch.tick()
                except Exception:  # the other kernels must stay watched
                    watch.end("fault")


def _furnish(folder: Path, plan: Plan, files: Mapping[str, bytes]) -> None:
    work, data = folder / "work", folder / "data"
    work.mkdir()
    taken = {name.casefold() for name in plan.files}
    for name, content in files.items():
        path = PurePosixPath(name.replace("\\", "/"))
        if path.parts and path.parts[0].casefold() not in taken and ".." not in path.parts and not Path(path).anchor:
            # A name that the file system refuses costs that file alone.
            with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError, ValueError):
                if all(len(part.encode()) < 256 for part in path.parts) and len(path.parts) < 20:
                    (work / path).parent.mkdir(parents=True, exist_ok=True)
                    (work / path).write_bytes(content)
    for name, text in plan.files.items():
        data.mkdir(exist_ok=True)
        for place in (data, work):
            (place / name).write_bytes(text.encode())
