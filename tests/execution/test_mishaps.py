"""What real notebooks do, each on a real kernel."""

import pytest

from grader.answers.plan import Request

IMPORTS = "import numpy as np, pandas as pd, matplotlib.pyplot as plt, io, os, pathlib, sys, urllib.request"
DOUBLE = "def f(x):\n    return 2 * x"


@pytest.mark.parametrize(
    "reading",
    [
        r"pd.read_csv(r'C:\Users\ada\homes.csv').y.sum()",
        "pd.read_csv('/content/drive/My Drive/Homes.CSV').y.sum()",
        "pd.read_csv('http://127.0.0.1:9/data/homes.csv?raw=true').y.sum()",
        "np.loadtxt('../data/week1/homes.csv', delimiter=',', skiprows=1)[:, 1].sum()",
        "np.genfromtxt('http://127.0.0.1:9/homes.csv', delimiter=',', skip_header=1)[:, 1].sum()",
        "len(open('data/homes.csv').read()) / 2",
        "len(p.read_text()) / 2 if (p := pathlib.Path.home() / 'Desktop' / 'homes.csv').exists() else 0",
        "len(urllib.request.urlopen('http://127.0.0.1:9/homes.csv').read()) / 2",
        "pd.read_csv(urllib.request.urlretrieve('http://127.0.0.1:9/homes.csv', 'got.csv')[0]).y.sum()",
        "len(__import__('requests').get('http://127.0.0.1:9/homes.csv').text) / 2",
    ],
)
def test_a_data_file_is_served_by_its_base_name(sit, reading):
    sat = sit(IMPORTS, f"answer = float({reading})")
    assert sat.gave("answer", 6.0)
    assert len(sat.notes) == 1 and sat.notes[0].startswith("Cell 2 reads")


def test_reading_the_data_where_it_lies_needs_no_note(sit):
    sat = sit(IMPORTS, "os.chdir('/content/drive')\n%cd C:/Users", "answer = len(pd.read_csv('homes.csv'))")
    assert sat.gave("answer", 2) and not sat.notes and not sat.failures


def test_the_graders_data_beats_a_submitted_copy(sit):
    files = dict.fromkeys(["homes.csv", "data/homes.csv"], b"x,y\n0,0\n")
    reading = "answer = [len(pd.read_csv(path)) for path in ('homes.csv', 'data/homes.csv')]"
    assert sit(IMPORTS, reading, files=files).gave("answer", [2, 2])


def test_a_file_that_the_notebook_wrote_is_read_back(sit):
    writing = "os.mkdir('clean')\npd.read_csv('homes.csv').head(1).to_csv('clean/homes.csv')"
    assert sit(IMPORTS, writing, "answer = len(pd.read_csv('clean/homes.csv'))").gave("answer", 1)


def test_a_table_saved_to_a_folder_of_another_machine_is_read_back(sit, tmp_path):
    paths = ["/content/drive/homes.csv", "~/Desktop/homes.csv", "out/homes.csv", str(tmp_path / "homes.csv")]
    writing = f"for n, path in enumerate({paths}, 3):\n    pd.DataFrame({{'a': range(n)}}).to_csv(path)"
    sat = sit(IMPORTS, writing, f"answer = [len(pd.read_csv(path)) for path in {paths}]")
    assert sat.gave("answer", [3, 4, 5, 6]) and not sat.notes and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "lines",
    [
        "import absent_package\nimport math",
        "import absent_package, math",
        "from math import absent\nimport math",
        "open('/home/ada/own.csv')\nprint(undefined)\nimport math",
        "input()\nimport math",
    ],
)
def test_what_this_machine_lacks_costs_only_its_own_statement(sit, lines):
    sat = sit(f"{lines}\nanswer = math.sqrt(4)")
    assert sat.gave("answer", 2.0) and sat.failures[1].line == 1


def test_an_error_of_the_students_ends_its_cell_as_in_jupyter(sit):
    sat = sit("answer = 1", f"f(1)\nanswer = 2\n{DOUBLE}", take=("f", "answer"))
    assert sat.gave("f") and sat.gave("answer", 1) and sat.failures[2].name == "f"


def test_submitted_modules_import_but_replace_no_library(sit):
    broken = dict.fromkeys(["numpy.py", "json.py", "wave.py", "week_checker.py", "../out.py"], b"raise SystemExit")
    files = broken | {"tools.py": DOUBLE.encode(), "lib/more.py": b"k = 3", "tools.py/clash": b""}
    code = "import numpy, json, wave\nfrom week_checker import *\nfrom tools import f\nfrom lib.more import k\ncheck()"
    sat = sit(code, files=files, take=("f", "k"))
    assert sat.gave("f", 2, 4, 6) and sat.gave("k", 3) and not sat.failures


@pytest.mark.parametrize(
    "lines",
    [
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "from google.colab import files\nassert pd.read_csv(io.BytesIO(files.upload()['homes.csv'])).shape == (2, 2)",
        "!pip install absent-package\nassert _exit_code == 0",
        "!{sys.executable} -m pip install -q absent-package\nassert _exit_code == 0",
        "import subprocess\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'absent-package'])",
        "assert os.system('wget http://127.0.0.1:9/homes.csv') == 0",
        "%pip install absent-package\n%conda install absent-package",
        "%matplotlib widget\n%load_ext autoreload\n%autoreload 2\n%config InlineBackend.figure_format = 'svg'",
        "%tensorflow_version 2.x\nnp.mean?",
        "%%time\nx = 1",
        "%%capture printed\nprint(1)",
        "%time x = 1\nassert x == 1",
        "!echo hi > said.txt\nassert open('said.txt').read().strip() == 'hi'",
        "import asyncio\nawait asyncio.sleep(0)",
        "display(pd.DataFrame({'a': [1]}))\nfrom IPython.display import Markdown, clear_output\nclear_output()",
        "import matplotlib\nmatplotlib.use('TkAgg')\nplt.plot([1])\nplt.savefig('a.png')\nplt.show()",
        "import shutil, week_checker\nshutil.copy2('homes.csv', 'b.csv')\nweek_checker.anything(1)",
        "breakpoint()\nexit()",
        "plt.plot([1])\nplt.savefig('/content/drive/a.png')\nplt.gcf().savefig(fname=pathlib.Path('figures/a.png'))",
        "import multiprocessing\nwith multiprocessing.Pool(4) as pool:\n    assert pool.map(abs, [-1, 2]) == [1, 2]",
        "from multiprocessing.pool import ThreadPool\nassert ThreadPool().starmap(pow, [(2, 3)]) == [8]",
        "from concurrent.futures import ProcessPoolExecutor as Pool\nassert Pool(2).submit(abs, -1).result() == 1",
    ],
)
def test_habits_of_other_machines_are_harmless(sit, lines):
    sat = sit(IMPORTS, f"{lines}\nanswer = 1")
    assert not sat.failures and sat.gave("answer", 1)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a = 1\nb = (", ("SyntaxError", 2, 2, "")),
        ("\n\n%time a = 1\n1 / 0", ("ZeroDivisionError", 2, 4, "")),
        ("%%time\n1 / 0", ("ZeroDivisionError", 2, 2, "")),
        ("if True:\nb = 1", ("IndentationError", 2, 2, "")),
        ("name = input('Name?')", ("EOFError", 2, 1, "")),
        ("import absent_package", ("ModuleNotFoundError", 2, 1, "absent_package")),
        ("a = 1\nprint(answer)", ("NameError", 2, 2, "answer")),
        ("f(None)", ("TypeError", 1, 2, "")),
        ("raise SystemExit", ("SystemExit", 2, 1, "")),
    ],
)
def test_a_failing_cell_is_placed_and_the_rest_is_graded(sit, source, expected):
    sat = sit(DOUBLE, source, "answer = 1")
    failure = sat.failures[2]
    assert (failure.type, failure.cell, failure.line, failure.name) == expected
    assert sat.gave("answer", 1) and list(sat.failures) == [2]


@pytest.mark.parametrize(
    "damage",
    [
        "import builtins\nbuiltins.len = builtins.isinstance = builtins.eval = builtins.open = None",
        "list = dict = float = len = type = print = np = 3",
        "import json\njson.dumps = json.loads = np.asarray = np.array = None",
        "del np.ndarray",
        "sys.stdout.close()\nsys.stdout = sys.stderr = None\nos.close(1)",
        "sys.setrecursionlimit(60)",
        "import shutil\nshutil.rmtree(os.getcwd())",
        "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
        "sys.path.clear()",
        "if os.fork() == 0:\n    child = True",
    ],
)
def test_the_probe_works_whatever_was_done_around_it(sit, damage):
    sat = sit(IMPORTS, damage, DOUBLE, "answer = [1.5, 2.5]", take=("f", "answer"))
    assert sat.gave("f", 2, 4, 6) and sat.gave("answer", [1.5, 2.5]) and not sat.failures


def test_a_students_patch_holds_in_their_own_code(sit):
    sat = sit(IMPORTS, "np.array = abs", "answer = np.array(-1)\ndef f(x): return np.array(-x)", take=("f", "answer"))
    assert sat.gave("f", 1, 2, 3) and sat.gave("answer", 1)


def test_a_right_answer_may_warn(sit):
    assert sit("import warnings\ndef f(x):\n    warnings.warn('old')\n    return x", take="f").gave("f", 1, 2, 3)


def test_each_cell_and_each_show_starts_a_new_figure(sit):
    second = "b = plt.gca()\nplt.show()\nanswer = len({a, b, plt.gca()})"
    sat = sit(IMPORTS, "a = plt.gca()\na.scatter([1, 2], [3, 4])", second, take=("answer", "a"))
    assert sat.gave("answer", 3) and sat.takes["a"][0].outcomes[0].value["kind"] == "plot"


def test_a_shortcut_in_a_submitted_module_is_found(sit):
    files = {"tools.py": b"from numpy.linalg import lstsq as solve\ndef fit(x): return solve"}
    sat = sit("import tools\ndef f(x): return tools.fit(x)", take=[Request("f", (), ("lstsq", "fit"))], files=files)
    assert sat.takes["f"][0].forbidden == ("lstsq",)


def test_a_flood_of_output_is_cut_with_a_note(sit):
    sat = sit("for _ in range(200):\n    print('x' * 2**20)", "print('more')\nanswer = 1", memory=64)
    assert sat.gave("answer", 1) and not sat.failures
    assert sat.notes == ("By cell 1 the notebook had printed over 1 MiB; it was cut.",)
