"""Run the worked notebook in an ordinary Jupyter kernel, to keep its figures and tables."""

import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from grader.course.solutions import Solutions
from grader.course.worked import worked_notebook
from grader.errors import UserError
from grader.notebooks import Cell, Notebook, write_notebook

BANNER = Cell("markdown", "# WORKED SOLUTIONS\n\n> **This is not the handout.** It holds every answer.")


def executed_solutions(solutions: Solutions, beside: Mapping[str, bytes]) -> Notebook:
    cells = (BANNER, *(replace(cell, outputs=()) for cell in worked_notebook(solutions).cells))
    document = nbformat.reads(write_notebook(Notebook(cells)).decode(), 4)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in beside.items():
            Path(folder, name).write_bytes(data)
        # With no folders to search, the kernel is this Python, whatever else Jupyter knows as python3.
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if sys.platform != "win32":  # any user of this machine could listen to a port
            kernel.transport, kernel.ip = "ipc", os.path.join(folder, ".kernel")
        elif kernel.has_trait("transport_encryption") and zmq.has("curve"):
            kernel.transport_encryption = "auto"
        client = NotebookClient(document, km=kernel, record_timing=False, coalesce_streams=True)
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        environment |= {"IPYTHONDIR": folder, "PYTHONHASHSEED": "0"}
        try:
            client.execute(cwd=folder, env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            problem = f"{error.ename}: {error.evalue}".partition("\n")[0]
            raise UserError(f"The worked notebook of {solutions.name} fails in Jupyter ({problem}); mend it.") from None
    ran = zip(cells, document.cells, strict=True)
    return Notebook(tuple(replace(cell, outputs=_kept(record.get("outputs", []))) for cell, record in ran))


def _kept(outputs: list[dict[str, Any]]) -> tuple[dict[str, Any], ...]:
    """Warnings name this machine's folders."""
    return tuple(output for output in outputs if output.get("name") != "stderr")
