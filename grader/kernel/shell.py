"""An IPython shell that runs cells as Jupyter does, but renders nothing and installs nothing."""

import ast
import atexit
import copy
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from .failures import cell_filename
from .patches import Patches

_IDLE_MAGICS = (
    "aimport autoreload conda config debug gui load_ext mamba matplotlib micromamba pdb pinfo pinfo2 pip reload_ext uv"
)
_TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(time|capture)[ \t]*$", re.MULTILINE)
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")
_OF_THIS_MACHINE = (ImportError, OSError, EOFError)  # a package, file, network or keyboard that the student had


class _Compiler(CachingCompiler):
    cell = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return cell_filename(self.cell)


class _Unrendered(DisplayHook):
    def __call__(self, result: object = None) -> None:
        if result is not None and self.shell:
            self.shell.user_ns["_"] = result


class Shell(InteractiveShell):
    """One per process, as IPython requires."""

    patches = Patches()

    @classmethod
    def build(cls) -> "Shell":
        config = Config(HistoryManager={"enabled": False}, InteractiveShell={"colors": "nocolor"})
        shell: Shell = cls.instance(config=config, compiler_class=_Compiler, displayhook_class=_Unrendered)
        shell.db = {}  # IPython's own is a folder that kernels would share
        atexit.unregister(shell.atexit_operations)
        shell.magics_manager.magics["line"].update(dict.fromkeys(_IDLE_MAGICS.split(), _idle))
        shell.display_formatter.format = _unformatted  # type: ignore[method-assign, union-attr]
        shell.user_ns.pop("open", None)  # IPython's own would pass by the course's data files
        shell.builtin_trap.__enter__()
        return shell

    def run(self, source: str, cell: int) -> BaseException | None:
        """Run a cell, and return what it raised."""
        self.compile.cell = cell  # type: ignore[attr-defined]
        try:
            python = self._as_python(source)
            running = self.run_cell_async(source, transformed_cell=python)
            awaits = ("await" in python or "async" in python) and self.should_run_async(source, transformed_cell=python)
            result = self.loop_runner(running) if awaits else _finish(running)
        except BaseException as error:
            return error
        finally:
            self.execution_count += 1
        return result.error_before_exec or result.error_in_exec

    def _as_python(self, source: str) -> str:
        source = _TRANSPARENT_MAGIC.sub(lambda match: "\n" * match[0].count("\n"), source)
        if not source.strip().isidentifier():  # a lone word, such as `ls`, may be a magic
            try:
                ast.parse(source)
            except (SyntaxError, ValueError):
                pass
            else:
                return source  # IPython's tokenizer costs more than most cells
        blank = _BLANK_LINES.match(source)
        python: str = self.transform_cell(source)  # type: ignore[no-untyped-call]
        return "\n" * (blank[0].count("\n") if blank else 0) + python  # IPython drops them, which would shift lines

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        """Carry on past a failure that this machine causes. Any other ends the cell, as it did for the student."""
        statements, errors = list(_one_import_each(nodelist)), []
        for statement in statements:
            own, shown = ExecutionResult(None), interactivity if statement is statements[-1] else "none"
            await super().run_ast_nodes([statement], cell_name, shown, compiler, own)
            errors += [error for error in (own.error_before_exec, own.error_in_exec) if error is not None]
            if errors and not isinstance(errors[0], _OF_THIS_MACHINE):
                break
        if errors and result is not None:
            result.error_in_exec = errors[0]
        return bool(errors)

    async def run_code(
        self, code_obj: CodeType, result: ExecutionResult | None = None, *, async_: bool = False
    ) -> bool:
        namespace = self.user_ns
        try:
            with self.patches:
                running = _evaluate(code_obj, namespace)
                if async_:
                    await running
        except BaseException as error:
            if result is not None:
                result.error_in_exec = error
            return True
        return False

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if not any(
            magic_name in each for each in (self.magics_manager.magics["line"], self.magics_manager.lazy_magics)
        ):
            return None  # one of Colab's, or of an extension
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)  # type: ignore[no-untyped-call]
        self.user_ns["_exit_code"] = subprocess.call(command, shell=True)

    def showtraceback(self, *_: Any, **__: Any) -> None:
        pass

    showsyntaxerror = showindentationerror = enable_gui = ask_exit = showtraceback


_evaluate: Callable[..., Any] = eval  # `eval` itself may become the student's


def _one_import_each(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name in statement.names:
                single = copy.copy(statement)
                single.names = [name]
                yield single
        else:
            yield statement


def _finish(running: Any) -> ExecutionResult:
    try:
        running.send(None)
    except StopIteration as stop:
        result: ExecutionResult = stop.value
        return result
    raise RuntimeError("the cell awaits outside an event loop")


def _idle(line: str) -> None:
    pass


def _unformatted(*_: Any, **__: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    sys.stdout.write("\n")  # so that a function which displays its result counts as having printed it
    return {}, {}
