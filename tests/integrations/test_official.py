from datetime import UTC, datetime

import pytest

from grader.cli import main
from grader.errors import UserError
from grader.exports import fill_sheet
from grader.integrations.github import Host
from grader.integrations.official import grade_pulls
from tests.integrations.repositories import ADAS, HINT, RIGGED, RIGHT, SQUARED, on_shared_kernels
from tests.integrations.stand_in import TOKEN

MARKER = "<!-- regression-grader: tiny -->"


@pytest.fixture
def run(github, course, tmp_path):
    def run(pattern="class/hw-*", **given):
        github.requests.clear()
        host, out = Host(TOKEN, github.url, pause=0), tmp_path / "out"
        return grade_pulls(course, "tiny", host, [pattern], out, pass_mark=100, options=on_shared_kernels(), **given)

    return run


def book(done):
    return {each.student.id: (each.score, each.commit) for each in done.graded.standings}


def test_every_page_of_the_class_is_graded_recorded_and_told_once(github, run, tmp_path):
    github.push("other", "di", {"tiny.ipynb": RIGHT})
    ada = github.push("hw-ada", "ada", {"tiny.ipynb": RIGHT})
    bo = github.push("hw-bo", "bo", {"tiny.ipynb": SQUARED} | RIGGED)
    github.troubles += [("GET", "/repos", github.rate_limited())]
    github.troubles += [("POST", "/comments", ({"message": "Slow down"}, 429, {"Retry-After": "0"}))]
    done = run()
    assert (book(done), done.exit_code, github.troubles) == ({"ada": (7, ada), "bo": (6.5, bo)}, 0, [])
    assert (github.states(ada), github.states(bo)) == (["success"], ["failure"])
    (comment,) = github.ours("hw-bo")
    assert all(text in comment for text in (HINT, "2.5 / 3", "solutions/tiny.py")) and "pick" not in comment
    assert not any(TOKEN.encode() in path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())

    again = run()
    assert book(again) == book(done) and again.remarks == done.remarks != ()
    assert not [path for method, path in github.requests if method != "GET" or path.startswith("/git/")]


def test_our_own_comment_is_updated_in_place_and_a_look_alike_is_left(github, run):
    github.push("hw-ada", "ada", {"tiny.ipynb": SQUARED})
    forged = [github.comment("hw-ada", 1, {"id": 7, "login": "ada"}, f"{MARKER}\n3 / 3") for _ in range(3)]
    run()
    sha = github.push("hw-ada", "ada", {"tiny.ipynb": RIGHT}, at="2027-01-11T12:00:00Z")
    assert book(run()) == {"ada": (7, sha)}
    (comment,) = github.ours("hw-ada")
    assert sha in comment and HINT not in comment
    assert {each["body"] for each in forged} == {f"{MARKER}\n3 / 3"}


def test_a_failed_fetch_or_post_loses_no_grade_and_is_made_good_by_the_next_run(github, run):
    ada = github.push("hw-ada", "ada", {"tiny.ipynb": RIGHT})
    bo = github.push("hw-bo", "bo", {"tiny.ipynb": RIGHT})
    github.troubles += [("POST", "/comments", ({"message": "Bad Gateway"}, 502)), ("GET", "bo/info/refs", ("", 500))]
    done = run()
    assert (book(done), done.exit_code, len(done.failures), github.comments) == ({"ada": (7, ada)}, 3, 2, [])
    done = run()
    assert (book(done), done.exit_code, done.graded.ran) == ({"ada": (7, ada), "bo": (7, bo)}, 0, 1)
    assert len(github.ours("hw-ada")) == len(github.states(ada)) == 1


def test_a_student_is_their_account_whatever_the_folder_or_the_login(github, run):
    ada = github.push("hw", "ada", {ADAS: RIGHT}, account=5)
    github.push("hw", "eve", {ADAS: SQUARED}, number=2, at="2027-01-12T12:00:00Z")
    assert book(run("class/hw")) == {"ada": (7, ada)}
    assert "another student's folder" in github.ours("hw", 2)[0]

    ada = github.push("hw", "lovelace", {"tiny.ipynb": RIGHT}, account=5, at="2027-01-13T12:00:00Z")
    other = github.push("hw", "ada", {ADAS: SQUARED}, number=3, account=6, at="2027-01-14T12:00:00Z")
    grades = book(run("class/hw"))
    assert grades.pop("ada") == (7, ada) and list(grades.values()) == [(6.5, other)]


def test_the_time_is_githubs_and_a_commit_that_leaves_the_work_alone_keeps_it(github, run):
    pushed = datetime(2027, 1, 10, 12, tzinfo=UTC)
    github.push("hw-ada", "ada", {"tiny.ipynb": RIGHT}, env={"GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"})
    assert run(post=False).graded.standings[0].submitted_at == pushed and not github.comments
    sha = github.push("hw-ada", "ada", {".gitignore": "x"}, at="2027-01-20T12:00:00Z")
    (ada,) = run().graded.standings
    assert (ada.submitted_at, ada.commit) == (pushed, sha)


def test_of_two_pull_requests_the_later_push_counts(github, run):
    later = github.push("hw-ada", "ada", {"tiny.ipynb": SQUARED}, at="2027-01-12T12:00:00Z")
    github.push("hw-ada", "ada", {"tiny.ipynb": RIGHT}, number=2)
    github.push("hw-ada", "ada", {"README.md": ""}, number=3, at="2027-01-13T12:00:00Z")
    done = run()
    assert book(done) == {"ada": (6.5, later)} and len(github.comments) == 1
    assert done.remarks == ("class/hw-ada#2: a later attempt counts (class/hw-ada#1).",)


def test_a_wrong_token_or_name_is_said_in_a_sentence(github, run):
    with pytest.raises(UserError, match="401 Bad credentials"):
        Host("wrong", github.url)
    with pytest.raises(UserError, match="check the address"):
        Host(TOKEN, f"{github.url}/elsewhere")
    github.troubles += [("GET", "/user", ("", 503))] * 6
    with pytest.raises(UserError, match="try again later"):
        Host(TOKEN, github.url, pause=0)
    for pattern, said in (("class/none", "404"), ("class/none-*", "No repository matches")):
        with pytest.raises(UserError, match=said):
            run(pattern)


def test_the_command_refuses_a_bare_host_and_a_system_that_cannot_confine(github, course, monkeypatch, capsys):
    monkeypatch.setenv("GRADER_GITHUB_TOKEN", TOKEN)
    monkeypatch.setattr("grader.execution.confinement_problem", lambda: "confinement needs Linux")
    for api, said in ((github.url.removeprefix("http://"), "whole address"), (github.url, "WSL 2")):
        with pytest.raises(SystemExit) as stop:
            main(["pulls", "tiny", "--repos", "class/hw-*", "--course", str(course.root), "--api", api])
        assert stop.value.code == 2 and said in capsys.readouterr().err
    assert not github.requests


def test_a_roster_gives_logins_their_ids_even_after_grading_and_lists_absentees(github, run, tmp_path):
    ada = github.push("hw-ada", "ada", {"tiny.ipynb": RIGHT})
    run()
    roster = tmp_path / "roster.csv"
    roster.write_text("username,name,github\nal,Ada L,@Ada\nbk,Bo K,bo\ncy,Cy Young,other\ndi,Di,\n")
    bo = github.push("hw-bo", "bo", {"tiny.ipynb": SQUARED})
    alike = github.push("hw-cy", "cyyoung", {"tiny.ipynb": RIGHT})
    done = run(roster=roster)
    assert book(done) == {"al": (7, ada), "bk": (6.5, bo), "cy": (None, ""), "di": (None, ""), "cyyoung": (7, alike)}
    assert done.remarks == ("cyyoung is not on the roster; add their login to it.",)
    assert book(run()) == book(done)

    roster.write_text(roster.read_text().replace("other", "cyyoung"))
    standings = run(roster=roster).graded.standings
    sheet = tmp_path / "sheet.csv"
    assert [(each.student.id, each.status) for each in standings][2:] == [("cy", "graded"), ("di", "missing")]
    sheet.write_text("Username,Tiny Points Grade\n#al,\n#bk,\n#cy,\n#di,\n")
    assert fill_sheet("brightspace", sheet, tmp_path / "up.csv", standings, ["tiny"]).unmatched == ()
    for text, said in (("id\n1\n", "no GitHub logins"), ("id,github\n1,ada\n2,Ada\n", "to 1 and 2")):
        roster.write_text(text)
        with pytest.raises(UserError, match=said):
            run(roster=roster)
