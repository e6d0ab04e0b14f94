"""Plots of a fit and its residuals. Each draws on the given Axes, or on a new figure, and returns the Axes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from grader.regression.diagnostics import cooks_distance, leverage, studentised_residuals
from grader.regression.inputs import Fit
from grader.regression.intervals import bands, training_column

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def residual_plot(fit: Fit, ax: Axes | None = None) -> Axes:
    """Residuals (vertical) against fitted values."""
    return _residuals_against(fit.fittedvalues, "Fitted value", fit, ax)


def input_residual_plot(fit: Fit, predictor: str, ax: Axes | None = None) -> Axes:
    """Residuals against one column of the data, which need not be in the model."""
    return _residuals_against(training_column(fit, predictor), predictor, fit, ax)


def residual_box_plot(fit: Fit, factor: str, ax: Axes | None = None) -> Axes:
    """A box of residuals for each level of a factor."""
    groups = pd.Series(np.asarray(fit.resid)).groupby(training_column(fit, factor).to_numpy())
    ax = _axes(ax, factor, "Residual")
    ax.boxplot([residuals for _, residuals in groups], tick_labels=[str(level) for level, _ in groups])
    return ax


def residual_density_plot(fit: Fit, ax: Axes | None = None) -> Axes:
    """A histogram of the residuals, under the normal density of the same spread."""
    from scipy.stats import norm

    residuals, ax = np.asarray(fit.resid), _axes(ax, "Residual", "Density")
    ax.hist(residuals, bins="rice", density=True, alpha=0.6)
    grid = np.linspace(residuals.min(), residuals.max(), 200)
    ax.plot(grid, norm.pdf(grid, residuals.mean(), residuals.std()), color="black")
    return ax


def qq_plot(fit: Fit, ax: Axes | None = None) -> Axes:
    """Sorted residuals against normal quantiles, with the line that normal errors would follow."""
    from scipy.stats import probplot

    (quantiles, ordered), (slope, intercept, _) = probplot(np.asarray(fit.resid))
    ax = _axes(ax, "Normal quantile", "Residual")
    ax.scatter(quantiles, ordered, s=12)
    ax.axline((0, intercept), slope=slope, color="grey")
    return ax


def influence_plot(fit: Fit, ax: Axes | None = None) -> Axes:
    """Studentised residuals against leverage; a point's area grows with its Cook's distance."""
    distance, ax = cooks_distance(fit), _axes(ax, "Leverage", "Studentised residual")
    ax.scatter(leverage(fit), studentised_residuals(fit), s=8 + 200 * distance / distance.max(), alpha=0.6)
    ax.axhline(0, color="grey")
    return ax


def band_plot(fit: Fit, predictor: str, level: float = 0.95, ax: Axes | None = None) -> Axes:
    """The data, the fitted curve and both bands, for a formula in one predictor."""
    band = bands(fit, predictor, level)
    ax = _axes(ax, predictor, fit.model.endog_names)
    ax.scatter(training_column(fit, predictor), fit.model.endog, s=12, color="grey")
    for kind, alpha in (("prediction", 0.15), ("confidence", 0.4)):
        label = f"{100 * level:g}% {kind}"
        ax.fill_between(band[predictor], band[f"{kind}_lower"], band[f"{kind}_upper"], alpha=alpha, label=label)
    ax.plot(band[predictor], band["fitted"], color="black")
    ax.legend()
    return ax


def diagnostic_plots(fit: Fit) -> Figure:
    """The residual, QQ, density and influence plots in one figure."""
    import matplotlib.pyplot as plt

    figure, panels = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
    for plot, ax in zip((residual_plot, qq_plot, residual_density_plot, influence_plot), panels.flat, strict=True):
        plot(fit, ax)
    return figure


def _residuals_against(values: pd.Series, label: str, fit: Fit, ax: Axes | None) -> Axes:
    ax = _axes(ax, label, "Residual")
    ax.scatter(values, fit.resid, s=12, alpha=0.7)
    ax.axhline(0, color="grey")
    return ax


def _axes(ax: Axes | None, horizontal: str, vertical: str) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots()
    # Column names are the user's text, and a pair of dollar signs must not start mathematics.
    ax.set_xlabel(horizontal, parse_math=False)
    ax.set_ylabel(vertical, parse_math=False)
    return ax
