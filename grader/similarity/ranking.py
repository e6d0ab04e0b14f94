"""Rank pairs of students by how surprising it is that they share what they share."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.judging.key import Key
from grader.similarity.traits import Piece, cell_pieces, text_piece
from grader.similarity.work import Work
from grader.submissions.submission import Student

# Each student is compared in full with a few others, found at a fixed cost, which keeps the whole near-linear.
NEIGHBOURS = 8
LOOKUPS = 4_000

MIN_OVERLAP = 0.25  # below this, two pieces merely use the same idiom
RARE_WRONG = 0.1  # the largest share of the class that can give a "rare" wrong answer


@dataclass(frozen=True)
class Passage:
    """A piece of each student's work, and what they have in common."""

    pieces: tuple[Piece, Piece]
    shared: frozenset[int]
    overlap: float  # from 0 to 1
    others: int  # how many other students have even the rarest part that these two share
    score: float


@dataclass(frozen=True)
class SharedError:
    exercise: str
    others: int
    score: float


@dataclass(frozen=True)
class Pair:
    students: tuple[Student, Student]
    score: float
    passages: tuple[Passage, ...]  # the most telling first
    errors: tuple[SharedError, ...]


@dataclass(frozen=True)
class Ranking:
    pairs: tuple[Pair, ...]
    compared: int
    typical: float  # the median student's score with their closest classmate: the yardstick for the pairs


@dataclass(frozen=True)
class _Cohort:
    works: Sequence[Work]
    holders: Mapping[int, Sequence[int]]  # who has each trait, without the handout's and those of most of the class
    rarity: Mapping[int, float]
    places: Sequence[Mapping[int, Sequence[Piece]]]  # for each student, the pieces with each trait that another has
    weights: Mapping[Piece, float]
    wrong: Counter[tuple[str, str]]


def rank(key: Key, works: Iterable[Work], top: int = 20) -> Ranking:
    """The `top` most alike pairs. The order in which the works come makes no difference."""
    cohort = _cohort(key, sorted(works, key=lambda work: work.student.id))
    everyone = range(len(cohort.works))
    candidates = {(min(one, other), max(one, other)) for one in everyone for other in _neighbours(cohort, one)}
    scores = {pair: _compare(cohort, *pair).score for pair in sorted(candidates)}
    closest = [0.0 for _ in everyone]
    for pair, score in scores.items():
        for student in pair:
            closest[student] = max(closest[student], score)
    best = sorted((pair for pair in scores if scores[pair]), key=lambda pair: -scores[pair])[:top]
    pairs = tuple(_compare(cohort, *pair) for pair in best)
    return Ranking(pairs, len(closest), statistics.median(closest) if closest else 0)


def _cohort(key: Key, works: Sequence[Work]) -> _Cohort:
    handout = [piece for cell in key.stub_code for piece in cell_pieces(cell)]
    handout += [text_piece("", text) for text in (*key.stub_text, *(each.prompt for each in key.exercises))]
    given = {trait for piece in handout for trait in piece.traits}
    found: defaultdict[int, list[int]] = defaultdict(list)
    for student, work in enumerate(works):
        for trait in {trait for piece in work.pieces for trait in piece.traits} - given:
            found[trait].append(student)
    holders = {trait: who for trait, who in found.items() if len(who) <= max(2, len(works) / 2)}
    rarity = {trait: _bits(len(who), len(works)) for trait, who in holders.items()}
    places = []
    for work in works:
        place: defaultdict[int, list[Piece]] = defaultdict(list)
        for piece in work.pieces:
            for trait in piece.traits:
                # A trait repeated all over one notebook is a habit; following every copy would cost its square.
                if len(holders.get(trait, ())) > 1 and len(place[trait]) < 4:
                    place[trait].append(piece)
        places.append(place)
    weights = {piece: sum(rarity.get(trait, 0) for trait in piece.traits) for work in works for piece in work.pieces}
    wrong = Counter(answer for work in works for answer in work.wrong.items())
    return _Cohort(works, holders, rarity, places, weights, wrong)


def _bits(holders: int, size: int) -> float:
    """The surprise that a given classmate also has something that `holders` students have."""
    return math.log2(size / max(1, holders - 1))


def _neighbours(cohort: _Cohort, student: int) -> list[int]:
    """The classmates who share most of this student's rarest traits."""
    # The parts of one expression are mostly held by the same students; one of each size speaks for them all.
    telling = {
        (len(cohort.holders[trait]), pieces[0]): trait for trait, pieces in cohort.places[student].items()
    }.values()
    votes: defaultdict[int, float] = defaultdict(float)
    spent = 0
    for trait in sorted(telling, key=lambda trait: -cohort.rarity[trait]):
        holders, rarity = cohort.holders[trait], cohort.rarity[trait]
        for other in holders[: LOOKUPS - spent]:
            votes[other] += rarity
        if (spent := spent + len(holders)) >= LOOKUPS:
            break
    votes.pop(student, None)
    return sorted(votes, key=lambda other: -votes[other])[:NEIGHBOURS]


def _compare(cohort: _Cohort, one: int, other: int) -> Pair:
    first, second, size = cohort.works[one], cohort.works[other], len(cohort.works)
    errors = [
        SharedError(answer[0], cohort.wrong[answer] - 2, _bits(cohort.wrong[answer], size))
        for answer in first.wrong.items()
        if second.wrong.get(answer[0]) == answer[1] and cohort.wrong[answer] <= max(2, size * RARE_WRONG)
    ]
    passages = _passages(cohort, cohort.places[one], cohort.places[other])
    score = sum(passage.score for passage in passages) + sum(error.score for error in errors)
    return Pair((first.student, second.student), round(score, 6), tuple(passages), tuple(errors))


def _passages(
    cohort: _Cohort, first: Mapping[int, Sequence[Piece]], second: Mapping[int, Sequence[Piece]]
) -> list[Passage]:
    """Match pieces one to one. A piece scores by its rarest shared part, so one long borrowed idiom counts once."""
    common: defaultdict[tuple[Piece, Piece], list[int]] = defaultdict(list)
    for trait in sorted(first.keys() & second.keys()):
        for left in first[trait]:
            for right in second[trait]:
                common[left, right].append(trait)
    options = []
    for (left, right), traits in common.items():
        rarities = [cohort.rarity[trait] for trait in traits]
        overlap = sum(rarities) / math.sqrt(cohort.weights[left] * cohort.weights[right])
        if overlap >= MIN_OVERLAP:
            others = min(len(cohort.holders[trait]) for trait in traits) - 2
            options.append(Passage((left, right), frozenset(traits), overlap, others, overlap * max(rarities)))
    passages: list[Passage] = []
    used: set[tuple[int, Piece]] = set()
    for passage in sorted(options, key=lambda passage: -passage.score):
        if used.isdisjoint(enumerate(passage.pieces)):
            used.update(enumerate(passage.pieces))
            passages.append(passage)
    return passages
