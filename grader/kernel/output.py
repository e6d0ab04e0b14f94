"""Stand in for standard output. Printed text earns nothing, so it is counted and dropped."""

import io


class Output(io.TextIOBase):
    """A text stream that keeps only its size, and that cannot be closed."""

    encoding = "utf-8"
    errors = "replace"

    def __init__(self) -> None:
        self.size = 0

    def write(self, text: str) -> int:
        size = text.__len__()  # `len` may be the student's
        self.size += size
        return size

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **_: object) -> None:
        pass

    @property
    def buffer(self) -> "Output":
        return self
