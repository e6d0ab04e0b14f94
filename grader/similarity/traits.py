"""Reduce code and prose to traits: hashes of their parts that a disguise leaves unchanged."""

import ast
import builtins
import re
import warnings
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

MAX_CHARACTERS = 20_000  # of one cell or one written answer
PHRASE = 4  # words

_MAGIC = re.compile(r"^([ \t]*)[%!](?![= ]).*", re.MULTILINE)
_COMMENT = re.compile(r"#(.*)")
_BUILTINS = frozenset(dir(builtins))
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_COSMETIC = {"ctx", "annotation", "returns", "type_comment", "kind", "asname"}

Lines = tuple[int, int]  # first and last, from 1


@dataclass(frozen=True, eq=False)
class Piece:
    """The unit of comparison: a function, the rest of a cell, a cell's comments, or a written answer."""

    kind: Literal["code", "comments", "text"]
    name: str
    source: str  # the whole cell or answer
    traits: Mapping[int, Lines]


@lru_cache(maxsize=512)
def cell_pieces(source: str) -> tuple[Piece, ...]:
    source = source[:MAX_CHARACTERS]
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(_MAGIC.sub(r"\1pass", source)).body
        parts = [(node.name, [node]) for node in body if isinstance(node, _DEFINITIONS)]
        # Outside a function, what is printed is often the very work.
        rest = [_unwrapped(node) for node in body if not isinstance(node, _DEFINITIONS)]
        named: list[tuple[str, Sequence[ast.AST]]] = [*parts, (_last_bound(rest), rest)]
        code = [Piece("code", name, source, _shapes(nodes)) for name, nodes in named]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the parser reports deep nesting as the last two
        return (Piece("code", "", source, _phrases(source.split("\n"))),)
    comments = ("".join(_COMMENT.findall(line)) for line in source.split("\n"))
    pieces = [*code, Piece("comments", code[0].name, source, _phrases(comments))]
    return tuple(piece for piece in pieces if piece.traits)


def text_piece(name: str, text: str) -> Piece:
    text = text[:MAX_CHARACTERS]
    return Piece("text", name, text, _phrases(text.split("\n")))


def digest(text: str) -> int:
    """Unlike `hash` of a string, the same in every process, so that ties always fall the same way."""
    return zlib.crc32(text.encode(errors="replace"))


def _phrases(lines: Iterable[str]) -> dict[int, Lines]:
    found = [(word, number) for number, line in enumerate(lines, 1) for word in re.findall(r"\w+", line.casefold())]
    words = [digest(word) for word, _ in found]
    starts = range(len(words) - PHRASE + 1)
    return {hash(tuple(words[at : at + PHRASE])): (found[at][1], found[at + PHRASE - 1][1]) for at in starts}


def _unwrapped(node: ast.stmt) -> ast.AST:
    return node.value if isinstance(node, ast.Expr) else node


def _last_bound(nodes: Sequence[ast.AST]) -> str:
    targets = [node.targets[0] for node in nodes if isinstance(node, ast.Assign)]
    return next((target.id for target in reversed(targets) if isinstance(target, ast.Name)), "")


def _shapes(nodes: Sequence[ast.AST]) -> dict[int, Lines]:
    """Every expression hashed twice: as written with names blanked, and with names expanded to what they were given.

    The second hash is blind to temporary variables, unused ones and their order. Statements get only that one.
    """
    traits: dict[int, Lines] = {}
    meanings: dict[str, int] = {}

    def visit(node: object) -> tuple[int, int]:
        if isinstance(node, list):
            visited = [(item, visit(item)) for item in node if not _is_filler(item)]
            parts = [hashes for item, hashes in visited if not _names_assigned(item)]
            return hash(tuple(written for written, _ in parts)), hash(tuple(expanded for _, expanded in parts))
        if not isinstance(node, ast.AST):
            plain = digest("".join(str(node).split()))
            return plain, plain
        if isinstance(node, ast.Name):
            blank = digest(node.id) if node.id in _BUILTINS and node.id not in meanings else 0
            return blank, meanings.get(node.id, blank)
        if isinstance(node, ast.arguments):
            meanings.update((each.arg, position) for position, each in enumerate(node.args, 1))
            return len(node.args), len(node.args)
        if isinstance(node, ast.Assign) and (names := _names_assigned(node)):
            hashes = visit(node.value)
            meanings.update((name, hash((hashes[1], at)) if at else hashes[1]) for at, name in enumerate(names))
            return hashes
        ignored = _COSMETIC | {"name"} if isinstance(node, _DEFINITIONS) else _COSMETIC
        parts = [visit(value) for field, value in ast.iter_fields(node) if field not in ignored]
        commutes = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult)
        arrange = sorted if commutes else list
        kind = digest(type(node).__name__)
        written, expanded = (hash((kind, *arrange(part[view] for part in parts))) for view in (0, 1))
        if isinstance(node, ast.expr | ast.stmt) and not isinstance(node, ast.Constant):
            traits[expanded] = node.lineno, node.end_lineno or node.lineno
            if isinstance(node, ast.expr):
                traits[written] = traits[expanded]
        return written, expanded

    visit(list(nodes))
    return traits


def _names_assigned(node: object) -> list[str]:
    match node:
        case ast.Assign(targets=[ast.Name(name)]):
            return [name]
        case ast.Assign(targets=[ast.Tuple(targets)]):
            return [each.id for each in targets if isinstance(each, ast.Name)]
    return []


def _is_filler(node: object) -> bool:
    """Statements that can be added or removed without changing any answer."""
    match node:
        case ast.Pass() | ast.Assert() | ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False
