"""Time the marking page in Chromium, from the key that asks for the next answer until that answer is drawn."""

import shutil
import statistics
from dataclasses import replace

from grader.notebooks import Notebook, write_notebook
from grader.notebooks.written import marked_name
from grader.review import serving

from .classes import grade_folder, make_class
from .timing import Bench, against, require, show

ASSIGNMENT = "simple_regression"
STEPS = 60

_WATCH = """() => {
  window.waits = [];
  let pressed;
  addEventListener("keydown", (event) => { if (event.key === "Enter") pressed = event.timeStamp; }, true);
  new MutationObserver(() => {
    const began = document.querySelector("#answer").textContent && pressed;
    if (!began) return;
    pressed = null;
    requestAnimationFrame(() => waits.push(performance.now() - began));
  }).observe(document.querySelector("#answer"), { childList: true });
}"""


def marking(bench: Bench) -> None:
    """`grader review` on ten times the class: bursts of ten marks, which run into the rewriting of the outputs."""
    from playwright.sync_api import sync_playwright

    group, out = make_class(bench, 10 * bench.students, ASSIGNMENT), bench.fresh("out")
    for each in group.students:  # equal answers would be marked as one
        cells = (replace(c, source=f"{c.source} {each.student}") if marked_name(c) else c for c in each.notebook.cells)
        (group.folder / f"{each.student}.ipynb").write_bytes(write_notebook(Notebook(tuple(cells))))
    grade_folder(bench, ASSIGNMENT, group.folder, out)
    with serving(out, ASSIGNMENT) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.locator("#answer *").first.wait_for()
        require(page.inner_text("#who") == f"Answer 1 of {len(group.students)}", "the page lacks some answers")
        page.evaluate(_WATCH)
        for step in range(min(STEPS, len(group.students) - 1)):
            page.wait_for_timeout(1500 if step % 10 == 0 else 0)
            page.keyboard.press("1")
            page.keyboard.press("Enter")
            page.wait_for_function("count => waits.length > count", arg=step)
        waits = [each / 1000 for each in page.evaluate("waits")]
    show("next answer, median", statistics.median(waits), "s")
    against(f"next answer, slowest of {len(waits)}", max(waits), "s", "at most", 0.1, bench.full_size)
