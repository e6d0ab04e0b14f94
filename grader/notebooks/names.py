"""Which names a code cell binds, uses and checks, read from its text without running it."""

import ast
import functools
import re
import warnings
from collections.abc import Iterator, Sequence

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAGIC = re.compile(r"^([ \t]*)(?:%time[ \t]+|(?:[%!](?!=).*|[\w.]+\?+)$)", re.MULTILINE)
_BINDING = re.compile(r"^(?:(?:def|class)\s+(\w+)|([\w, ]++)\t*=(?!=))", re.MULTILINE)
_IMPORT = re.compile(r"^(?:import|from) .*", re.MULTILINE)


def parse(source: str) -> ast.Module | None:
    """The cell's syntax tree, with IPython's magics passed over; None if it has a syntax error."""
    return (_parse_short if len(source) < 5000 else _parse_long)(source)


def _parse(source: str) -> ast.Module | None:
    without_magics = _MAGIC.sub(lambda match: match[1] if "%time " in match[0] else f"{match[1]}pass", source)
    for text in (source, without_magics, f"if True:\n{without_magics}"):  # IPython lets a whole cell be indented
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


# Few large trees are kept, so that a class's memory stays flat.
_parse_short, _parse_long = functools.lru_cache(512)(_parse), functools.lru_cache(4)(_parse)


@functools.lru_cache(maxsize=2048)
def bound_names(source: str) -> frozenset[str]:
    """The global names that the cell binds, or was meant to bind if it has a syntax error."""
    tree = parse(source)
    if tree is None:
        imported = (bound_names(line) for line in _IMPORT.findall(source) if parse(line))
        meant = (re.findall(r"\w+", " ".join(match)) for match in _BINDING.findall(source))
        return frozenset().union(*imported, *meant)
    names: set[str] = set()
    for node in top_level(tree):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.Name(ctx=ast.Store()):
                names.add(node.id)
            case ast.alias():
                names.add((node.asname or node.name).partition(".")[0])
    return frozenset(names)


def defining_cells(code: Sequence[str], name: str) -> list[int]:
    return [cell for cell, source in enumerate(code, 1) if name in source and name in bound_names(source)]


@functools.lru_cache(maxsize=2048)
def checked_names(source: str) -> frozenset[str] | None:
    """The answers that the cell checks; None where `check()` checks them all."""
    tree = parse(source) if "check" in source else None
    names: set[str] = set()
    for node in top_level(tree) if tree else ():
        match node:
            case ast.Call(func=ast.Name(id="check") | ast.Attribute(attr="check"), args=arguments):
                arguments = [*arguments, *(keyword.value for keyword in node.keywords)]
                if not arguments and isinstance(node.func, ast.Name):
                    return None
                names.update(each.id for each in arguments if isinstance(each, ast.Name))
                names.update(str(each.value) for each in arguments if isinstance(each, ast.Constant))
    return frozenset(names)


@functools.lru_cache(maxsize=2048)
def is_stub(source: str) -> bool:
    """Whether the cell only binds names to `...`, or to functions that raise `NotImplementedError`."""
    tree = parse(source) if "..." in source or "NotImplementedError" in source else None
    for node in tree.body if tree else ():
        match node:
            case ast.Assign(value=ast.Constant(value=value)) if value is ...:
                pass
            case ast.FunctionDef(body=[*docstring, ast.Raise(exc=ast.expr() as error)]) if (
                "NotImplementedError" in used_names(error)
                and all(isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant) for each in docstring)
            ):
                pass
            case _:
                return False
    return bool(tree and tree.body)


def used_names(tree: ast.AST) -> set[str]:
    """Every variable, attribute and imported name that the code mentions."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name) | ast.alias(name=name):
                names.add(name)
    return names


def assigned(source: str, name: str) -> list[ast.expr]:
    """The expressions that the cell assigns to `name`, in order."""
    tree = parse(source)
    values = []
    for node in top_level(tree) if tree else ():
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if any(isinstance(each, ast.Name) and each.id == name for target in targets for each in ast.walk(target)):
                values.append(node.value)
    return values


def top_level(tree: ast.AST) -> Iterator[ast.AST]:
    """Every node in source order, without entering functions, classes or comprehensions."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _SCOPES + _COMPREHENSIONS):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))
