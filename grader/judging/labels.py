"""Line up two sets of labels, however each library spells them."""

import re
from collections import Counter
from collections.abc import Iterator

from .values import Labels

_SYNONYMS = {
    "intercept": r"intercept|const|constant|bias|ones?|(b|beta|β)(hat)?[0₀](hat)?",
    "slope": r"slope|gradient",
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

    Where both sides carry the same labels, those decide. Where only some agree, the rest may be a library's
    automatic names, so plain position is a fair reading too.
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
        wanted, given = tuple(map(canonical, wanted)), tuple(map(canonical, given))
    repeated = {name for side in (wanted, given) for name, count in Counter(side).items() if count > 1}
    where = {name: position for position, name in enumerate(given) if name not in repeated}
    named = [where.get(name) for name in wanted]
    rest = iter(sorted(set(positions) - set(named)))
    order = [next(rest) if position is None else position for position in named]
    yield order
    if order != positions and (None in named or expected is None or actual is None):
        yield positions


def same_labels(first: Labels, second: Labels) -> bool:
    if not first or not second or len(first) != len(second):
        return False
    return set(first) == set(second) or sorted(map(canonical, first)) == sorted(map(canonical, second))
