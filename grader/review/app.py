"""The marking page's routes. Every address starts with the token."""

import hmac
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from flask import Flask, Response, abort, g, request
from pydantic import BaseModel, Field, StringConstraints, ValidationError
from werkzeug.exceptions import HTTPException

from grader.errors import UserError
from grader.feedback.markup import asset
from grader.gradebook import Register, marks, open_gradebook, read_key
from grader.gradebook.judged import key_stamp
from grader.gradebook.students import students
from grader.judging.key import ExerciseKey, Key
from grader.judging.verdict import Kind
from grader.reports.markdown import render_markdown
from grader.reports.page import stylesheet

from .piles import Pile, find_pile, mark_pile, piles
from .showing import show_pile

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # a link in an answer must not carry the token away
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class MarkForm(BaseModel):
    items: Annotated[list[int], Field(max_length=1000)] = []
    points: Annotated[float | None, Field(ge=0, allow_inf_nan=False)] = None
    comment: Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)] = ""


class ItemForm(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
    points: Annotated[float, Field(ge=-10_000, le=10_000)]


def create_app(out: Path, assignment: str, token: str, changed: Callable[[], None], names: bool = False) -> Flask:
    """`changed` is called each time that the outputs fall behind the gradebook."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 2**20
    keys: dict[str | None, Key] = {}

    def register() -> Register:
        if "register" not in g:
            g.register = g.stack.enter_context(open_gradebook(out)).graded(assignment)
        found: Register = g.register
        return found

    def key() -> Key:
        if (stamp := key_stamp(register())) not in keys:
            keys[stamp] = read_key(register())
        return keys[stamp]

    def exercise(name: str) -> ExerciseKey:
        return next((each for each in key().exercises if each.name == name), None) or abort(404, "No such question.")

    def pile(name: str, which: str) -> Pile:
        found = find_pile(register(), exercise(name), marks.read_rubric(register()), which)
        return found or abort(409, "This answer has changed since the page was loaded; reload the page.")

    def items(name: str) -> dict[int, marks.Item]:
        return {number: item for number, item in marks.read_rubric(register()).items() if item.exercise == name}

    @app.url_value_preprocessor
    def require_token(_: str | None, values: dict[str, Any] | None) -> None:
        g.stack = ExitStack()
        if not hmac.compare_digest((values or {}).pop("token", "").encode(), token.encode()):
            abort(403, "Open the address that `grader review` printed.")

    @app.teardown_request
    def close(_: BaseException | None) -> None:
        g.stack.close()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    @app.errorhandler(ValidationError)
    @app.errorhandler(UserError)
    def refuse(error: Exception) -> Response:
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            return Response(f"{' '.join(map(str, problem['loc']))}: {problem['msg']}.", 400, mimetype="text/plain")
        text, code = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 503)
        return Response(text, code, mimetype="text/plain")

    @app.get("/<token>/")
    def page() -> str:
        return asset("grader.review", "review.html")

    @app.get("/<token>/review.js")
    def script() -> Response:
        return Response(asset("grader.review", "review.js"), mimetype="text/javascript")

    @app.get("/<token>/review.css")
    def style() -> Response:
        return Response(stylesheet() + asset("grader.review", "review.css"), mimetype="text/css")

    @app.get("/<token>/questions")
    def questions() -> dict[str, Any]:
        rubric, listed = marks.read_rubric(register()), []
        for each in sorted(key().exercises, key=lambda each: each.kind != Kind.WRITTEN):
            if found := piles(register(), each, rubric):
                states = [one.state for one in found]
                listed.append({"name": each.name, "written": each.kind == Kind.WRITTEN, "states": states})
        return {"title": key().title or assignment, "names": names, "questions": listed}

    @app.get("/<token>/questions/<name>")
    def question(name: str) -> dict[str, Any]:
        asked = exercise(name)
        return {
            "name": name,
            "written": asked.kind == Kind.WRITTEN,
            "points": asked.points,
            "prompt": render_markdown(asked.prompt or asked.title),
            "model": render_markdown(asked.model_answer),
            "rubric": [asdict(item) for _, item in sorted(items(name).items())],
            "piles": [_listed(each) for each in piles(register(), asked, items(name))],
        }

    @app.get("/<token>/questions/<name>/<which>")
    def answer(name: str, which: str) -> dict[str, str]:
        found = pile(name, which)
        shown = show_pile(register(), exercise(name), found, everything="everything" in request.args)
        if "names" in request.args:
            people = [each for each in students(register()) if each.id in found.students]
            shown["names"] = ", ".join(f"{each.name} ({each.id})" if each.name else each.id for each in people)
        return shown

    @app.put("/<token>/questions/<name>/<which>")
    def mark(name: str, which: str) -> dict[str, Any]:
        form, asked = MarkForm.model_validate_json(request.data), exercise(name)
        if (form.points or 0) > asked.points:
            abort(400, f"This question is worth {asked.points:g} at most.")
        with register().transaction():
            if not items(name).keys() >= set(form.items):
                abort(409, "A rubric item has been removed; reload the page.")
            given = marks.Mark("", asked.points, tuple(sorted(set(form.items))), form.points, form.comment)
            mark_pile(register(), asked, pile(name, which), given)
        changed()
        after = find_pile(register(), asked, items(name), which)
        return _listed(after) if after else {"state": "done", "flag": ""}

    @app.post("/<token>/rubric/<name>")
    def add_item(name: str) -> dict[str, int]:
        form = ItemForm.model_validate_json(request.data)
        return {"id": marks.add_item(register(), exercise(name).name, form.text, form.points)}

    @app.route("/<token>/rubric/<name>/<int:number>", methods=["PUT", "DELETE"])
    def change_item(name: str, number: int) -> dict[str, int]:
        with register().transaction():
            item = items(name).get(number) or abort(404, "No such rubric item.")
            if request.method == "PUT":
                form = ItemForm.model_validate_json(request.data)
                marks.edit_item(register(), number, form.text, form.points)
            elif item.from_key:
                abort(409, "This item comes from the solutions file; remove it there.")
            elif not marks.remove_item(register(), number):
                abort(409, "Some answers have this item; take it off them first.")
        changed()
        return {"id": number}

    return app


def _listed(pile: Pile) -> dict[str, Any]:
    mark = {"items": pile.mark.items, "points": pile.mark.points, "comment": pile.mark.comment}
    shown = {"size": len(pile.students), "score": pile.score, "state": pile.state, "flag": pile.flag}
    return {"id": pile.id, "mark": mark, **shown}
