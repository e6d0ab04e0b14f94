"""Small classes, laid out as each source lays them out."""

import io
import zipfile

from grader.notebooks import Cell, Notebook, write_notebook


def notebook(*code):
    return write_notebook(Notebook(tuple(Cell("code", source) for source in code)))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def lay_out(path, files):
    """A zip if `path` ends so, and otherwise a folder."""
    for place, content in (
        {path: zipped(files)} if path.suffix == ".zip" else {path / n: c for n, c in files.items()}
    ).items():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


# Zoë hands in b"Z", 李雷 b"L", and two students called Mara Quill b"M1" and b"M2".
DOWNLOADS = {
    "canvas": {
        "núñezzoë_LATE_0042_88310_lab-1.ipynb": "Z",
        "núñezzoë_LATE_0042_88311_tools-2.py": "tools",
        "李雷_4022_88312_lab.ipynb": "L",
        "quillmara_4023_88313_lab.ipynb": "M1",
        "quillmara_4024_88314_my_lab_2_3_final.ipynb": "M2",
    },
    "moodle": {
        "Zoë Núñez_5511_assignsubmission_file/lab.ipynb": "Z",
        "Zoë Núñez_5511_assignsubmission_file/tools.py": "tools",
        "李雷_5512_assignsubmission_file_/lab.ipynb": "L",
        "Mara Quill_5513_assignsubmission_file_lab.ipynb": "M1",
        "Mara Quill_5514_assignsubmission_file/work.zip": zipped({"work/lab (1).ipynb": "M2"}),
    },
    "blackboard": {
        "Lab_2_0042_attempt_2026-10-05-21-14-09.txt": "Name: Zoë Núñez (0042)\nAssignment: Lab_2\n",
        "Lab_2_0042_attempt_2026-10-05-21-14-09_lab.ipynb": "Z",
        "Lab_2_0042_attempt_2026-10-05-21-14-09_tools.py": "tools",
        "Lab_2_li_lei_attempt_2026-10-05-21-14-09_lab.ipynb": "L",
        "Lab_2_mquill_attempt_2026-10-05-21-14-09_lab.ipynb": "M1",
        "Lab_2_mquill2_attempt_2026-10-05-21-14-09_lab.ipynb": "M2",
    },
    "brightspace": {
        "70111-90345 - Núñez Zoë - Oct 5, 2026 914 PM - lab.ipynb": "Z",
        "70111-90345 - Núñez Zoë - Oct 4, 2026 1014 AM - tools.py": "tools",
        "70112-90345 - 李雷 - Oct 5, 2026 1214 AM/lab.ipynb": "L",
        "70113-90345 - Quill Mara - Oct 5, 2026 914 PM - lab.ipynb": "M1",
        "70114-90345 - Quill Mara - Oct 5, 2026 914 PM - lab - final.ipynb": "M2",
        "index.html": "<html>",
    },
    "gradescope": {
        "assignment_7_export/submission_metadata.yml": "".join(
            f"submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: {sid}\n"
            "  :created_at: 2026-10-05 21:14:09.000000000 -07:00\n"
            for number, (name, sid) in enumerate(
                [("Zoë Núñez", "0042"), ("李雷", "0043"), ("Mara Quill", "0044"), ("Mara Quill", "0045")]
            )
        ),
        "assignment_7_export/submission_0/lab.ipynb": "Z",
        "assignment_7_export/submission_0/tools.py": "tools",
        "assignment_7_export/submission_1/lab.ipynb": "L",
        "assignment_7_export/submission_2/lab.ipynb": "M1",
        "assignment_7_export/submission_3/lab.ipynb": "M2",
    },
}
