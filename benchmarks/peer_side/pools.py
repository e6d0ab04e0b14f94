"""`pools.py TOOL FOLDER WORKERS`: grade notebooks with otter-grader or bare nbclient, and write scores.json."""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path


def with_otter(notebook: Path) -> float:
    autograder = notebook.with_name("autograder.zip")
    return float(import_module("otter.api").grade_submission(str(notebook), str(autograder), quiet=True).total)


def with_nbclient(notebook: Path) -> float:
    import nbclient
    import nbformat

    executed = nbclient.NotebookClient(nbformat.read(notebook, 4), allow_errors=True).execute()
    return float(executed.cells[-1].outputs[-1].data["text/plain"])


def main(tool: str, folder: str, workers: str) -> None:
    notebooks = sorted(Path(folder).glob("*.ipynb"))
    grade = with_otter if tool == "otter" else with_nbclient
    if len(notebooks) == 1:
        scores = [grade(notebooks[0])]
    else:
        with ProcessPoolExecutor(int(workers)) as pool:
            scores = list(pool.map(grade, notebooks))
    by_student = {notebook.stem: score for notebook, score in zip(notebooks, scores, strict=True)}
    Path(folder, "scores.json").write_text(json.dumps(by_student))


if __name__ == "__main__":
    main(*sys.argv[1:])
