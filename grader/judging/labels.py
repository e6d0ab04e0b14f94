"""Line up two sets of labels, however each library spells them."""

import re
from collections import Counter
from collections.abc import Iterator

from .values import Labels

_SYNONYMS = {
    "intercept": r"intercept|const|constant|bias|ones?|(b|beta|β)(hat)?[0₀](hat)?",
    "slope": r"slope|gradient|m|(b|beta|β)(hat)?[1₁](hat)?",
    "lower": r"((obs|mean)?ci|pi)?(lower|low|lo|lwr)(bound|limit|ci|pi)?",
    "upper": r"((obs|mean)?ci|pi)?(upper|high|hi|upr)(bound|limit|ci|pi)?",
    "f": r"f(value|val|stat|statistic)?",
    "p": r"p(value|val)?|pr[ft]|probf",
}


def canonical(label: str) -> str:
    """`C(g)[T.2]:x1` and `x1:g_2` come out the same, as do `Intercept` and `const`."""
    label = re.sub(r"\bC\((\w+)[^\[]*\)", r"\1", label).replace("[T.", "[")
    label = re.sub(r"\bI\(", "(", label).replace("**", "^")
    name = ":".join(sorted(re.sub(r"(?!^-\d)[^\w^]|_", "", part).casefold() for part in label.split(":")))
    return next((word for word, pattern in _SYNONYMS.items() if re.fullmatch(pattern, name)), name)


def orders(expected: Labels, actual: Labels, size: int) -> Iterator[list[int]]:
    """Each fair reading of which actual element answers each expected one.

    Labels that both sides carry decide. Where only some agree, and those could be a library's automatic names such
    as `x1`, plain position is a fair reading too.
    """
    positions = list(range(size))
    if expected == actual:
        yield positions
        return
    counted = tuple(map(str, positions))
    wanted, given = expected or counted, actual or counted
    if set(wanted) != set(given):
        if size > 200 or expected is None or actual is None:
            yield positions
            return
        wanted, given = _comparable(wanted, given)
    repeated = {name for side in (wanted, given) for name, count in Counter(side).items() if count > 1}
    where = {name: position for position, name in enumerate(given) if name not in repeated}
    named = [where.get(name) for name in wanted]
    rest = iter(sorted(set(positions) - set(named)))
    order = [next(rest) if position is None else position for position in named]
    yield order
    moved = [given[found] for at, found in enumerate(named) if found is not None and found != at]
    automatic = all(re.fullmatch(r"x?\d+", name) for name in moved)
    if moved and automatic and (None in named or expected is None or actual is None):
        yield positions


def _comparable(wanted: tuple[str, ...], given: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Canonical names. The coefficients of one factor, such as `C(g)[T.2]`, also answer to their bare levels."""
    for first, second in ((_levels(wanted), given), (wanted, _levels(given))):
        if same_labels(first, second):
            wanted, given = first, second
            break
    return tuple(map(canonical, wanted)), tuple(map(canonical, given))


def _levels(labels: tuple[str, ...]) -> tuple[str, ...]:
    parts = [found.groups() for label in labels if (found := re.fullmatch(r"([^:]+)\[(?:[TS]\.)?([^\[\]]+)\]", label))]
    return tuple(level for _, level in parts) if len({factor for factor, _ in parts}) == 1 else ()


def picked(wanted: Labels, among: Labels) -> list[int] | None:
    """Where each wanted label stands among more of them; None unless each is there exactly once."""
    if not wanted or not among or not len(wanted) < len(among) <= 200:
        return None
    names, given = [canonical(label) for label in wanted], [canonical(label) for label in among]
    return [given.index(name) for name in names] if all(given.count(name) == 1 for name in names) else None


def are_roles(labels: Labels) -> bool:
    """Whether these name the fixed parts of a result, as `lower` and `upper` do, and not a selection of terms."""
    return labels is not None and 1 < len(labels) <= len(_SYNONYMS) and set(map(canonical, labels)) <= set(_SYNONYMS)


def same_labels(first: Labels, second: Labels) -> bool:
    if not first or not second or len(first) != len(second):
        return False
    return set(first) == set(second) or sorted(map(canonical, first)) == sorted(map(canonical, second))
