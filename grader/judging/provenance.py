"""Where a value came from, as far as the notebook's text shows: typed in, or by way of a ruled-out shortcut."""

import ast
from collections.abc import Collection, Iterator, Sequence

from ..notebooks.names import assigned, defining_cells, parse, top_level, used_names

_WRAPPERS = frozenset({"np", "numpy", "pd", "pandas", "array", "asarray", "Series", "DataFrame", "float", "round"})


def is_typed(code: Sequence[str], name: str, depth: int = 0) -> bool:
    """True only where nothing but written-out numbers goes into the name."""
    cells = defining_cells(code, name)
    if not cells or depth > 3 or any(_changes(source, name) for source in code[cells[-1] - 1 :]):
        return False
    values = [value for value in assigned(code[cells[-1] - 1], name) if ast.unparse(value) != "..."]
    names = {each for value in values for each in used_names(value)} - _WRAPPERS
    constants = [node.value for value in values for node in ast.walk(value) if isinstance(node, ast.Constant)]
    has_source = bool(names) or any(isinstance(constant, int | float) for constant in constants)
    return has_source and all(is_typed(code[: cells[-1]], other, depth + 1) for other in names)


def shortcuts(code: Sequence[str], name: str, forbid: Collection[str], answers: Collection[str]) -> list[str]:
    """The ruled-out names on the way to `name`. The way ends at other answers, which have their own rules."""
    found, seen = set(), {name}
    pending = [(name, len(code))] if forbid else []
    while pending:
        variable, before = pending.pop()
        for cell in defining_cells(code[:before], variable)[-1:]:
            nodes = list(_definitions(code[cell - 1], variable))
            used = {each for node in nodes for each in used_names(node)}
            found |= {word for word in used & set(forbid) if _is_borrowed(word, nodes, code[:cell])}
            pending += [(each, cell) for each in sorted(used - seen) if each not in answers]
            seen |= used
    return sorted(found)


def _is_borrowed(word: str, nodes: Sequence[ast.AST], code: Sequence[str]) -> bool:
    """Whether the word is ever a library's in these nodes, and not the student's own variable or column."""
    own = set()
    for tree in filter(None, map(parse, code)):
        for node in ast.walk(tree):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.arg(arg=name):
                    own.add(name)
                case ast.Subscript(value=ast.Name(id=table), slice=ast.Constant(value=str(name)), ctx=ast.Store()):
                    own.add(f"{table}.{name}")
    for node in (each for root in nodes for each in ast.walk(root)):
        match node:
            case ast.alias(name=name) if name == word:
                return True
            case ast.Name(id=name) | ast.Attribute(attr=name) if name == word and ast.unparse(node) not in own:
                return True
    return False


def _definitions(source: str, name: str) -> Iterator[ast.AST]:
    values = assigned(source, name)
    # An earlier value that the last one does not build on was only a try.
    yield from values if values and name in used_names(values[-1]) else values[-1:]
    tree = parse(source)
    for node in top_level(tree) if tree else ():
        if name in (getattr(node, "asname", None), node.name if isinstance(node, ast.FunctionDef) else None):
            yield node


def _changes(source: str, name: str) -> bool:
    """Whether the cell may give the name's value anything other than by plain assignment."""
    tree = parse(source) if name in source else None
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Global(names=names) if name in names:
                return True
            case ast.AugAssign(target=part) | ast.For(target=part) | ast.NamedExpr(target=part):
                pass
            case ast.Subscript(ctx=ast.Store()) as part:
                pass
            case ast.Attribute(value=part, attr="append" | "extend" | "insert" | "update" | "add" | "fill"):
                pass
            case _:
                continue
        if any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(part)):
            return True
    return False
