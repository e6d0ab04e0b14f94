from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.integrations.changes import Flag
from grader.integrations.job import annotations, junit_xml, log_lines
from grader.integrations.markdown import COMMENT_BYTES, outcome_markdown
from grader.integrations.pull_request import Outcome
from grader.integrations.shown import Shown
from grader.judging.key import Key
from grader.judging.verdict import Kind, Status, Verdict
from grader.results import Standing, SubmissionStatus
from grader.submissions import Student

MARKUP = ["`", "```", "~~~", "|", "<b>", "![a](b)", "]]>", "\\", "@MARK"]
COMMANDS = ["::error::", "##[error]", "%0A", ",", " "]
CONTROLS = ["\n", "\r", "\u2028", "\x00", "\x1b", "\ud800"]
TEXTS = st.lists(st.sampled_from(MARKUP + COMMANDS + CONTROLS), min_size=1, max_size=8).map("".join)


def outcome_with(text, exercises=1):
    verdicts = tuple(
        Verdict(f"f{number}", Kind.FUNCTION, Status.RAISED, 0, 1, text, notes=(text,), error=text)
        for number in range(exercises)
    )
    standing = Standing(Student(text), SubmissionStatus.GRADED, exercises, verdicts, text, (text,))
    result = Shown(f"submissions/{text}/a.ipynb", Key("a", "", ()), standing, 100)
    return Outcome("abc", (result,), (Flag(text + "x", "is odd"),) * exercises)


def assert_only_in_code(markdown):
    for block in MarkdownIt("commonmark").enable("table").parse(markdown):
        for token in (block, *(block.children or ())):
            assert token.type not in ("html_block", "html_inline", "image", "link_open")
            assert token.type != "text" or "@MARK" not in token.content


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXTS)
def test_it_is_never_a_command_or_markup(text):
    outcome = outcome_with(text)
    log = "\n".join(log_lines(outcome))
    assert "##[" not in log and not any(line.lstrip().startswith("::") for line in log.splitlines())
    commands = "\n".join(annotations(outcome)).splitlines()
    assert len(commands) == 3 and "##[" not in str(commands)
    assert all(line.split("::")[1].count(",") == 1 for line in commands)
    assert len(ElementTree.fromstring(junit_xml(outcome)).findall("testsuite/testcase/failure")) == 1
    assert_only_in_code(outcome_markdown(outcome))


def test_much_of_it_stays_within_the_services_limits():
    outcome = outcome_with("<b>@MARK é " * 1000, exercises=30)
    comment = outcome_markdown(outcome, COMMENT_BYTES)
    assert len(comment.encode()) <= 65_536 and "more than fits" in comment
    assert_only_in_code(comment)
    levels = [line.split()[0] for line in annotations(outcome)]
    assert levels == ["::error"] * 10 + ["::warning"] * 10
