"""Serve the marking page on loopback, and keep the outputs up with the marks."""

import logging
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from werkzeug.serving import WSGIRequestHandler, make_server

from grader.errors import UserError
from grader.gradebook import open_gradebook
from grader.grading import publish

from .app import create_app

LOOPBACK = "127.0.0.1"
PAUSE_SECONDS = 0.25
LULL_SECONDS = 1


@contextmanager
def serving(out: Path, assignment: str, *, port: int = 0, names: bool = False) -> Iterator[str]:
    """The page's address, token included. On leaving, the outputs hold every mark."""
    with open_gradebook(out) as book:
        book.graded(assignment)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UserError(f"Cannot listen on port {port} ({error.strerror}); leave --port out for a free one.") from None
    # A cookie would go to every other port of this machine, so the token stays in the address.
    token = secrets.token_urlsafe(24)
    publisher = _Publisher(out, assignment)
    with listener, publisher.running():
        port = listener.getsockname()[1]
        app = create_app(out, assignment, token, publisher.wake, names)
        server = make_server(LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{port}/{token}/"
        finally:
            server.shutdown()


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Each line would repeat the token."""


class _Publisher:
    """Rewrites the outputs once the marker pauses, since doing so for a large class slows every request."""

    def __init__(self, out: Path, assignment: str) -> None:
        self._out, self._assignment = out, assignment
        self._behind, self._stopping = threading.Event(), threading.Event()
        self._last_mark = time.monotonic()
        self._behind.set()  # an earlier sitting may have been killed

    def wake(self) -> None:
        self._last_mark = time.monotonic()
        self._behind.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._keep_up, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            if self._behind.is_set():
                self._publish()

    def _keep_up(self) -> None:
        complaint = ""
        while not self._stopping.wait(PAUSE_SECONDS):
            if not self._behind.is_set() or time.monotonic() - self._last_mark < LULL_SECONDS:
                continue
            self._behind.clear()
            try:
                self._publish()
            except UserError as error:  # grades.csv may be open in a spreadsheet, so keep trying
                self._behind.set()
                if complaint != (complaint := str(error)):
                    logging.getLogger(__name__).warning("%s The marks are safe in the gradebook.", error)

    def _publish(self) -> None:
        with open_gradebook(self._out) as book:
            publish(book.graded(self._assignment), "a rubric item's points changed")  # marks note their own changes
