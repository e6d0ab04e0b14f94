import os
import tracemalloc
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UserError
from grader.notebooks import Unreadable
from grader.submissions import Contents, Sizes, find_submissions, pick_accompanying
from tests.submissions.classes import DOWNLOADS, lay_out, notebook, zipped


@pytest.fixture
def find(tmp_path):
    def found(files, name="class", **options):
        return find_submissions([lay_out(tmp_path / name, files)], "lab", **options)

    return found


def work(intake):
    return {one.student.id: one.load().notebook.decode() for one in intake.submissions}


def skipped(intake):
    return {item.source.rpartition("/")[2] for item in intake.skipped}


IDS = {
    "canvas": ["0042", "4022", "4023", "4024"],
    "moodle": ["5511", "5512", "5513", "5514"],
    "blackboard": ["0042", "li_lei", "mquill", "mquill2"],
    "brightspace": ["70111", "70112", "70113", "70114"],
    "gradescope": ["0042", "0043", "0044", "0045"],
}


@pytest.mark.parametrize("system", DOWNLOADS)
@pytest.mark.parametrize("form", ["zip", "folder", "zipped again", "zip in a folder"])
def test_each_download_is_recognised(find, system, form):
    files = DOWNLOADS[system]
    match form:
        case "zip":
            intake = find(files, "stats_101_2026_fall.zip")
        case "folder":
            intake = find(files)
        case "zipped again":
            files = {f"week 3/{unicodedata.normalize('NFD', name)}": data for name, data in files.items()}
            intake = find(files | {"__MACOSX/week 3/._lab.ipynb": "x"}, "again.zip")
        case _:
            intake = find({"download.zip": zipped(files)})
    assert work(intake) == dict(zip(IDS[system], ["Z", "L", "M1", "M2"], strict=True))
    assert [dict(one.load().files) for one in intake.submissions] == [{"tools.py": b"tools"}, {}, {}, {}]


@pytest.mark.parametrize("name", ["class", "class.zip"])
@pytest.mark.parametrize(
    "pattern",
    [
        "{}.ipynb",
        "{}.IPYNB.txt",
        "{}/lab.ipynb",
        "{}/deep/er/hw (1).ipynb",
        "week3/{}/lab.ipynb",
        "submissions/{}.ipynb",
        "submissions/{}/lab.ipynb",
        "submitted/{}/lab/problem1.ipynb",
        "{0}/{0}_2026_105_lab.ipynb",
    ],
)
def test_students_are_named_by_their_file_or_folder(find, name, pattern):
    assert work(find({pattern.format(who): who for who in ("ada", "李雷")}, name)) == {"ada": "ada", "李雷": "李雷"}


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("class", "ada.ipynb"),
        ("class", "ada/hw.ipynb"),
        ("class.zip", "ada/lab.ipynb"),
        ("repo", "submissions/ada/lab.ipynb"),
        ("submitted", "ada/lab/lab.ipynb"),
        ("ada", "lab (1).ipynb"),
        ("class.zip", "ada.ipynb"),
        ("ada.zip", "lab/hw.ipynb"),
    ],
)
def test_a_class_of_one_keeps_its_name(find, name, path):
    assert work(find({path: "A"}, name)) == {"ada": "A"}


@pytest.mark.parametrize("pattern", ["hw_1_{1}_{0}", "{0}_2026_10_lab", "stats_101_2026_{0}"])
def test_names_that_only_resemble_canvas_do_not_merge_students(find, pattern):
    stems = [pattern.format("ada", 501), pattern.format("bob", 502)]
    assert list(work(find({f"{stem}.ipynb": "x" for stem in stems}))) == stems


def test_one_students_file_names_cannot_make_them_someone_else(find):
    planted = {f"eve/Ada_{number}_assignsubmission_file_lab.py": "x" for number in range(9)}
    files = {"ada/lab.ipynb": "A", "eve/lab.ipynb": "E", "eve/submission_metadata.yml": "{}"}
    assert work(find(files | planted)) == {"ada": "A", "eve": "E"}


def test_loose_notebooks_with_one_name_stay_apart(tmp_path):
    root = lay_out(tmp_path, {"a/ada.ipynb": "1", "b/ada.ipynb": "2", "c/lab.ipynb": "3", "d/lab.ipynb": "4"})
    paths = sorted(root.glob("*/*.ipynb"))
    assert work(find_submissions(paths * 2, "lab")) == {"ada (a)": "1", "ada (b)": "2", "c": "3", "d": "4"}


def test_a_download_listed_file_by_file_or_by_section_is_recognised(tmp_path, find):
    root = lay_out(tmp_path / "files", DOWNLOADS["canvas"])
    assert list(work(find_submissions(root.iterdir(), "lab"))) == IDS["canvas"]
    sections = {f"{'ab'[number > 2]}/{name}": data for number, (name, data) in enumerate(DOWNLOADS["canvas"].items())}
    assert list(work(find(sections))) == IDS["canvas"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ada_1_999_lab.ipynb", "ada_1_1000_lab-1.ipynb"),
        ("L_ada_attempt_2026-09-30-21-14-09_lab.ipynb", "L_ada_attempt_2026-10-01-08-00-00_x.ipynb"),
        ("1-2 - Ada - Oct 5, 2026 1214 PM - lab.ipynb", "1-2 - Ada - Oct 5, 2026 114 PM - lab.ipynb"),
        ("1-2 - Ada - Sep 9, 2026 914 PM/lab.ipynb", "1-2 - Ada - Oct 10, 2026 1201 AM/lab.ipynb"),
    ],
)
def test_the_latest_attempt_counts(find, old, new):
    intake = find({new: "new", old: "old"})
    assert list(work(intake).values()) == ["new"]
    assert [one.load().notebook for one in intake.earlier] == [b"old"]


def test_lateness_and_times_are_kept(find):
    assert [one.flagged_late for one in find(DOWNLOADS["canvas"]).submissions] == [True, False, False, False]
    assert find(DOWNLOADS["brightspace"], "b").submissions[0].submitted_at == datetime(2026, 10, 5, 21, 14)
    assert find(DOWNLOADS["gradescope"], "g").submissions[0].submitted_at == datetime(2026, 10, 6, 4, 14, 9, tzinfo=UTC)
    (anonymous,) = find({"LATE_anon_Ab3xZ_77_lab.ipynb": "x"}, "anonymous").submissions
    assert (anonymous.student.id, anonymous.flagged_late) == ("anon_Ab3xZ", True)


def test_nbgrader_gives_only_this_assignment(find):
    files = {"ada/lab/p.ipynb": "A", "ada/lab/timestamp.txt": "2026-10-05 21:14:09.120000 UTC\n"}
    intake = find(files | {"ada/ps1/q.ipynb": "x", "bob/ps1/r.ipynb": "x"}, "submitted")
    (ada,) = intake.submissions
    assert (ada.load(), ada.submitted_at) == (Contents(b"A"), datetime(2026, 10, 5, 21, 14, 9, 120000, UTC))
    assert skipped(intake) == {"q.ipynb", "r.ipynb"}


def test_every_member_of_a_gradescope_group_gets_the_work(find):
    metadata = "s1:\n  :submitters:\n  - {':name': Ada, ':email': a@x.edu}\n  - {':name': Bo, ':email': b@x.edu}\n"
    intake = find({"submission_metadata.yml": metadata, "s1/lab.ipynb": "G", "s2/stray.ipynb": "x"})
    assert (work(intake), skipped(intake)) == ({"a@x.edu": "G", "b@x.edu": "G"}, {"stray.ipynb"})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ada.pdf": "%PDF"}, "only ada.pdf"),
        ({"ada/lab.py": "x = 1"}, "only lab.py"),
        ({"ada_7_text.html": "<p>"}, "No notebook"),
        ({"ada/work.zip": "PK"}, "not a zip"),
        ({"ada/a.ipynb": notebook("1"), "ada/b.ipynb": notebook("2")}, "a.ipynb, b.ipynb.*ambiguous"),
    ],
)
def test_unusable_work_is_a_submission_that_says_why(find, files, cause):
    (submission,) = find(files).submissions
    with pytest.raises(Unreadable, match=cause):
        submission.load()


STUBS = notebook("def rmse(r):\n    'Doc.'\n    raise NotImplementedError", "slope = ...")
HALF = notebook("def rmse(r):\n    return 1", "slope = ...")
DONE = notebook("def rmse(r):\n    return 1", "slope = 2")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"lab.ipynb": HALF, "scratch.ipynb": DONE}, HALF),
        ({"lab.ipynb": STUBS, "lab (1).ipynb": HALF}, HALF),
        ({"lab.ipynb": STUBS, "mine.ipynb": HALF}, HALF),
        ({"lab.ipynb": DONE, "old/lab.ipynb": HALF}, DONE),
        ({"a.ipynb": notebook("print(1)"), "b.ipynb": HALF}, HALF),
        ({"a.ipynb": DONE, "a copy.zip": zipped({"b.ipynb": DONE})}, DONE),
        ({"lab.ipynb": b"{", "scratch.ipynb": HALF}, b"{"),
        ({"lab.ipynb": HALF, "lab (1).ipynb": DONE}, None),
        ({"a.ipynb": HALF, "b.ipynb": DONE}, None),
    ],
    ids=range(9),
)
def test_several_notebooks_are_told_apart_by_name_then_answers(find, files, expected):
    (ada,) = find({f"ada/{name}": data for name, data in files.items()}, answer_names=["rmse", "slope"]).submissions
    if expected:
        assert ada.load().notebook == expected
    else:
        with pytest.raises(Unreadable, match="ambiguous"):
            ada.load()


def test_only_a_students_own_files_go_with_the_notebook(tmp_path):
    own = {"lab.ipynb": "A", "tools/fit.py": "t", "data.zip": zipped({"d.csv": "1"})}
    unused = ["lab_checker.py", "lab_checker.zip", ".ipynb_checkpoints/lab-checkpoint.ipynb", "essay.pdf"]
    files = {f"ada/{name}": data for name, data in (own | dict.fromkeys(unused, "x")).items()}
    root = lay_out(tmp_path / "class", files | {"bob.ipynb": "B", "shared.py": "s", "out/lab/x.ipynb": "x"})
    (root / "ada/link.txt").symlink_to(root / "bob.ipynb")
    (root / "ada/up").symlink_to(root)
    os.mkfifo(root / "ada/pipe")
    intake = find_submissions([root], "lab", exclude=[root / "out"])
    assert [set(one.load().files) for one in intake.submissions] == [{"tools/fit.py", "data.zip"}, set()]
    assert skipped(intake) == {name.rpartition("/")[2] for name in unused} | {"link.txt", "up", "pipe", "shared.py"}


def test_a_linked_notebook_is_not_followed(tmp_path):
    root = lay_out(tmp_path / "class", {"ada.ipynb": "A"})
    (root / "eve.ipynb").symlink_to(root / "ada.ipynb")
    with pytest.raises(Unreadable, match="link"):
        find_submissions([root], "lab").submissions[1].load()


def test_a_zip_cannot_place_files_outside_the_notebooks_folder(find):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = 0o120777 << 16
    inner = zipped({"lab.ipynb": "A", "../up.py": "x", "a\\..\\..\\back.py": "x", "/root.py": "x", link: "target"})
    intake = find({"ada.zip": inner, "bob.ipynb": "B"})
    assert set(intake.submissions[0].load().files) == {"root.py"}
    assert skipped(intake) == {"up.py", "back.py", "link.py"}


def test_sizes_are_bounded(find):
    sizes = Sizes(notebook=1000, files=1000, archive=5000, entries=20)
    nested = zipped({"lab.ipynb": "deep"})
    for _ in range(12):
        nested = zipped({"again.zip": nested})
    files = {
        "ada/lab.ipynb": "A",
        "ada/big.csv": "0" * 2000,
        "bomb/work.zip": zipped({"lab.ipynb": "0" * 10**6}),
        "huge/work.zip": b"0" * 6000,
        "many/work.zip": zipped({f"{number}.ipynb": "" for number in range(21)}),
        "nested/work.zip": nested,
    }
    intake = find(files, "class.zip", sizes=sizes)
    assert intake.submissions[0].load() == Contents(b"A")
    assert "big.csv" in skipped(intake)
    for one, cause in zip(intake.submissions[1:], ["too large", "too large", "over 20", "again.zip"], strict=True):
        with pytest.raises(Unreadable, match=cause):
            one.load()


def test_a_damaged_member_spoils_only_its_own_submission(tmp_path):
    path = lay_out(tmp_path / "class.zip", {"ada.ipynb": "A" * 99, "bob.ipynb": "B"})
    data = bytearray(path.read_bytes())
    data[40] ^= 0xFF
    path.write_bytes(data)
    ada, bob = find_submissions([path], "lab").submissions
    assert bob.load().notebook == b"B"
    with pytest.raises(Unreadable, match="damaged"):
        ada.load()


def test_a_bad_path_is_the_users_error(tmp_path):
    with pytest.raises(UserError, match="does not exist"):
        find_submissions([tmp_path / "nope"], "lab")
    (tmp_path / "cut.zip").write_bytes(zipped(DOWNLOADS["canvas"])[:200])
    with pytest.raises(UserError, match="cut off"):
        find_submissions([tmp_path / "cut.zip"], "lab")


def test_a_class_is_not_held_in_memory_and_loads_from_threads(tmp_path):
    path = lay_out(tmp_path / "class.zip", {f"s_{n}_{n}_lab.ipynb": f"{n:<200000}" for n in range(100, 300)})
    tracemalloc.start()
    intake = find_submissions([path], "lab")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda one: int(one.load().notebook), intake.submissions)) == list(range(100, 300))


def test_the_picker_works_from_a_listing_and_prefers_modules():
    listing = {"s/ada/lab.ipynb": 5, "s/ada/fit.py": 8, "s/ada/d.csv": 4, "s/bob/fit.py": 1}
    chosen, rest = pick_accompanying(listing, "s/ada/lab.ipynb", "lab", Sizes(files=10))
    assert chosen == {"fit.py": "s/ada/fit.py"}
    assert {item.source for item in rest} == {"s/ada/d.csv", "s/bob/fit.py"}


FOLDERS = st.sampled_from(["ada", "bob", "lab", "submitted", "..", ".git", "Al_5_assignsubmission_file"])
NAMES = st.sampled_from(["lab.ipynb", "b.ipynb", "c.py", "d.pdf", "e.zip", "al_1_2_lab.ipynb", "al_1_3_d-1.csv"])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sets(st.builds(lambda folders, name: "/".join([*folders, name]), st.lists(FOLDERS, max_size=3), NAMES)))
def test_every_file_is_used_or_listed(tmp_path_factory, names):
    path = lay_out(tmp_path_factory.mktemp("any") / "class.zip", {name: name for name in sorted(names)})
    intake = find_submissions([path], "lab")
    accounted = {item.source.removeprefix(f"{path}/") for item in intake.skipped}
    for one in intake.submissions + intake.earlier:
        try:
            contents = one.load()
        except Unreadable:
            continue
        accounted |= {data.decode() for data in (contents.notebook, *contents.files.values())}
    assert names <= accounted
