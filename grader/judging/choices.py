"""Judge a choice among options."""

import re
from dataclasses import replace

from .compare import words
from .fingerprints import fingerprint
from .key import ExerciseKey
from .values import Array, Value
from .verdict import Status, Verdict


def judge_choice(exercise: ExerciseKey, value: Value, blank: Verdict) -> Verdict:
    labels = [option.label for option in exercise.options]
    chosen = _chosen(value, exercise)
    if not chosen or not chosen <= set(labels):
        listed = ", ".join(f'`"{label}"`' for label in labels)
        message = f"`{exercise.name}` should be one of {listed}, or a list of them where several are asked for."
        return replace(blank, status=Status.WRONG, message=message, fingerprint=fingerprint([value]))
    picked = [option for option in exercise.options if option.label in chosen]
    you_chose = f"You chose {', '.join(f'`{option.label}`' for option in picked)}."
    if not any(option.correct for option in exercise.options):
        message = f"{you_chose} You will learn whether that is right when the grades are published."
        return replace(blank, status=Status.NEEDS_MARKING, score=None, message=message)
    blank = replace(blank, fingerprint=fingerprint(sorted(chosen)))
    if wrong := [option for option in picked if not option.correct]:
        message = " ".join([you_chose, *(option.explanation for option in wrong)])
        return replace(blank, status=Status.MISTAKE, mistake=f"option_{wrong[0].label}", message=message)
    if len(picked) < sum(option.correct for option in exercise.options):
        return replace(blank, status=Status.WRONG, message=f"{you_chose} That holds, but so does another option.")
    message = " ".join([you_chose, *(option.explanation for option in picked)]).strip()
    return replace(blank, status=Status.CORRECT, score=exercise.points, message=message)


def _chosen(value: Value, exercise: ExerciseKey) -> set[str]:
    """Reads "b", "B", "(b)", "b.", ["a", "c"], "a, c", "a c" and "ac"; and True or False for yes or no."""
    labels = {option.label.casefold(): option.label for option in exercise.options}
    given = words(value)
    if isinstance(value, Array) and value.type == "bool":
        given = [word for word in (("true", "yes") if value.numbers else ("false", "no")) if word in labels]
    chosen = set()
    for word in given:
        word = re.sub(r"^option\s+", "", word.casefold()).strip(" ().[]'\"")
        parts = [word] if word in labels else re.findall(r"\w+", word)
        if len(parts) == 1 and word not in labels and len(set(word)) == len(word) and set(word) <= set(labels):
            parts = list(word)
        chosen |= {labels.get(part, part) for part in parts}
    return chosen
