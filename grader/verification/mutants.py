"""Change a model answer in one small way at a time, and report the changes that the cases let through."""

import ast
import copy
import inspect
import sys
import textwrap
import types
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.authoring.exercises import Exercise, Function
from grader.course.draws import Draw
from grader.judging.closeness import Match
from grader.judging.compare import compare
from grader.judging.key import ExerciseKey
from grader.judging.values import read
from grader.judging.verdict import Kind

from .findings import Finding

MOST = 40
_STEPS = 100_000  # lines that a mutant may run, since a changed `while` may never end
_OPERATORS: dict[type[ast.AST], type[Any]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.Lt: ast.Gt,
    ast.LtE: ast.GtE,
    ast.Gt: ast.Lt,
    ast.GtE: ast.LtE,
    ast.Eq: ast.NotEq,
}
_DECORATION = ("axhline", "axvline", "set", "subplots", "figure", "legend", "grid")


def mutant_findings(exercise: Exercise, keys: Sequence[tuple[Draw, ExerciseKey]]) -> Iterator[Finding]:
    """Advice only: a change may leave the answer just as right."""
    model = exercise.answers[0]
    for line, change, mutant in mutants(model):
        passed = (_passes(draw, exercise, key, mutant) for draw, key in keys)
        if not all(passed):
            continue
        # A value has no other inputs than its data, so a mutant with the very same result there is simply right.
        draw, key = keys[0]
        exact = replace(key, rule=replace(key.rule, tolerance=1e-10, zero=0))
        if exercise.kind == Kind.FUNCTION or not _passes(draw, exercise, exact, mutant, Match.EXACT):
            place = f"{draw.solutions.place(model).rpartition(':')[0]}:{line}"
            message = f"`{exercise.name}` still gets full marks with {change}. If that is wrong, add a case."
            yield Finding(place, message, flaw=False)


def mutants(function: Function) -> Iterator[tuple[int, str, Function]]:
    """Each with the line that changed, and the change in words."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    definition = tree.body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.decorator_list = []
    changes = [(at, new) for at, node in enumerate(_nodes(tree)) for new in _changed(node)]
    for at, new in changes[:MOST]:
        mutated = copy.deepcopy(tree)
        old = list(_nodes(mutated))[at]
        change = f"`{ast.unparse(new)}` for `{ast.unparse(old)}`"
        vars(old).update(vars(new))
        scope = dict(function.__globals__)
        exec(compile(ast.fix_missing_locations(mutated), "<mutant>", "exec"), scope)
        mutant, scope[definition.name] = scope[definition.name], function
        yield function.__code__.co_firstlineno + getattr(old, "lineno", 1) - 1, change, mutant


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _DECORATION:
        return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _nodes(child)


def _changed(node: ast.AST) -> Iterator[ast.AST]:
    def but(**fields: object) -> ast.AST:
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPERATORS:
            yield but(op=_OPERATORS[type(op)]())
        case ast.Compare(ops=[comparison]) if type(comparison) in _OPERATORS:
            yield but(ops=[_OPERATORS[type(comparison)]()])
        case ast.UnaryOp(op=ast.USub()):
            yield but(op=ast.UAdd())
        case ast.Constant(value=bool(flag)):
            yield but(value=not flag)
        case ast.Constant(value=int(number)):
            yield from (but(value=number + step) for step in (1, -1) if number + step >= 0)
        case ast.Constant(value=float(number)):
            yield but(value=round(number * 0.9, 10) or 1.0)
        case ast.Call(func=ast.Attribute(attr="std" | "var" | "cov", value=owner), keywords=keywords):
            if all(keyword.arg != "ddof" for keyword in keywords):
                # A method's default is 0 in numpy and 1 in pandas; 2 differs from both.
                by_numpy = ast.unparse(owner) == "np" and getattr(node.func, "attr", "") != "cov"
                yield but(keywords=[*keywords, ast.keyword("ddof", ast.Constant(1 if by_numpy else 2))])


def _passes(draw: Draw, exercise: Exercise, key: ExerciseKey, mutant: Function, least: Match = Match.ROUNDED) -> bool:
    steps, tracer = iter(range(_STEPS)), sys.gettrace()

    def count(frame: types.FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != "<mutant>":
            return None
        if next(steps, None) is None:
            raise TimeoutError
        return count

    sys.settrace(count)
    try:
        results = ((case, draw.result(exercise, mutant, case.inputs)) for case in key.cases)
        return all(compare(read(case.expected), read(result), key.rule) >= least for case, result in results)
    except Exception:
        return False
    finally:
        sys.settrace(tracer)
