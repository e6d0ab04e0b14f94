import pytest

from tests.integrations.repositories import COURSE, write
from tests.integrations.stand_in import GitHub


@pytest.fixture
def github(tmp_path):
    stand_in = GitHub(tmp_path / "github")
    yield stand_in
    stand_in.close()


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    from grader.course import find_course

    return find_course(write(tmp_path_factory.mktemp("course"), COURSE))
