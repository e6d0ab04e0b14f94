"""Make the libraries' slow first calls once, in the template. Handouts leave this out, as it resembles answers."""

from ..answers.inputs import encode
from ..answers.plan import Request
from . import probe
from .shell import Shell

_CELL = """
%matplotlib inline
import numpy as np, pandas as pd, patsy, scipy.stats, seaborn as sns, matplotlib.pyplot as plt
import io, statsmodels.api as sm, statsmodels.formula.api as smf
data = pd.read_csv(io.StringIO("y,x,g\\n1,1,1\\n3,2,2\\n2,3,1\\n5,4,2\\n4,6,1\\n9,7,2"))
def rehearse(data):
    fit = smf.ols("y ~ x * C(g)", data).fit()
    fit.get_prediction(data).summary_frame(), sm.stats.anova_lm(smf.ols("y ~ x", data).fit(), fit)
    scipy.stats.f.sf(1, 2, 3), np.polyfit(data.x, data.y, 1), str(data.describe())
    axes = sns.scatterplot(x=fit.fittedvalues, y=fit.resid)
    axes.axhline(0), axes.set(xlabel="x", title="y"), plt.tight_layout()
    return fit, axes, patsy.dmatrix("x", data), pd.get_dummies(data.g)
"""


def warm_up(shell: Shell) -> None:
    names = dict(shell.user_ns)
    shell.run(_CELL, 0)
    if "rehearse" in shell.user_ns:
        probe.take(shell.user_ns, Request("rehearse", (encode({"data": shell.user_ns["data"]}),)))
    shell.user_ns.clear()
    shell.user_ns.update(names)
    shell.execution_count = 1
