"""Carving hidden paths out of readable folders."""

from grader.kernel import readable


def test_an_installed_grader_and_links_to_it_are_left_out(tmp_path, monkeypatch):
    packages = tmp_path / "python3.11" / "site-packages"
    for name in ("grader", "numpy"):
        (packages / name).mkdir(parents=True)
    (packages / "link").symlink_to(packages / "grader")
    monkeypatch.syspath_prepend(packages)
    parts = dict(readable.carve(tmp_path, readable.installed_graders([tmp_path])))
    assert parts == {packages: False, packages / "numpy": True}


def test_an_environment_inside_the_course_stays_readable(tmp_path):
    library = tmp_path / ".venv" / "lib"
    assert list(readable.carve(library, {tmp_path})) == [(library, True)]


def test_an_editable_project_is_no_root(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    assert not any(tmp_path.is_relative_to(root) for root in readable.roots())
