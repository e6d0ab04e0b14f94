import contextlib
import functools
import json

import pytest

from grader.answers.capture import capture
from grader.answers.inputs import encode
from grader.answers.plan import Limits, Plan, Request
from grader.execution import Kernels, Settings, confinement_problem

DATA = "x,y\n1,2\n3,4\n"


@pytest.fixture(scope="session")
def kernels_with():
    """One template for each kind of settings, shared by all the tests."""
    with contextlib.ExitStack() as started:
        yield functools.cache(lambda settings: started.enter_context(Kernels(settings)))


@pytest.fixture(scope="session")
def kernels(kernels_with):
    return kernels_with(Settings(confined=confinement_problem() is None))


class Sat:
    """A notebook's run, with short ways to ask what came of it."""

    def __init__(self, run):
        self.run, self.failures, self.notes, self.takes = run, run.failures, run.notes, run.takes

    def gave(self, name, *expected, take=-1):
        found = [outcome.value or outcome.failure for outcome in self.takes[name][take].outcomes]
        assert found == json.loads(json.dumps([capture(each) for each in expected])), self.failures
        return True

    def failed(self, name, take=-1):
        return [outcome.failure and outcome.failure.type for outcome in self.takes[name][take].outcomes]


@pytest.fixture(scope="session")
def sit(kernels):
    """`f` and `g` are functions, called with 1 (public), 2 and 3 (hidden); other names are values."""

    def request(name):
        if isinstance(name, Request):
            return name
        calls = tuple(encode({"x": x}) for x in (1, 2, 3))
        return Request(name, calls, hidden=(1, 2)) if name in ("f", "g") else Request(name)

    def run(*code, take=("answer",), files=None, on=kernels, **limits):
        plan = Plan("week", tuple(map(request, take)), {"homes.csv": DATA}, Limits(**limits))
        return Sat(on.run(plan, code, files or {}))

    return run
