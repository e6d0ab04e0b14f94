"""Fitted models and formulas as plain data: the design, the response and the fitted values."""

import functools
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .arrays import labels, plain_array
from .plan import Plain

TRAINING_DATA = "_training_data"


def remember_training_data() -> None:
    """Make scikit-learn's linear models and pipelines keep what they were fitted on, as statsmodels' models do."""
    from sklearn import linear_model, pipeline

    for model in (linear_model.LinearRegression, linear_model.Ridge, linear_model.ElasticNet, pipeline.Pipeline):
        if not hasattr(model.fit, TRAINING_DATA):
            model.fit = _remembering(model.fit)


def capture_model(value: Any) -> Plain | None:
    library = _library(value)
    if library == "statsmodels" and hasattr(value, "fittedvalues") and hasattr(value, "model"):
        model = value.model
        return _plain(library, model.exog, model.exog_names, model.endog, value.fittedvalues)
    if library == "sklearn" and hasattr(value, "steps"):
        return _pipeline(value)
    if library == "sklearn" and hasattr(value, TRAINING_DATA):
        inputs, names, response = getattr(value, TRAINING_DATA)
        fitted = _dense(inputs) @ np.asarray(value.coef_).T + value.intercept_
        return _estimator(value, inputs, names, response, fitted)
    if library and hasattr(value, "fit") and not hasattr(value, "n_features_in_"):
        return {"kind": "other", "type": "model that has not been fitted"}
    return None


def capture_formula(formula: str, data: Any, namespace: Mapping[str, Any]) -> Plain:
    import patsy

    names = patsy.EvalEnvironment([dict(namespace), {"np": np}])
    if patsy.ModelDesc.from_formula(formula).lhs_termlist:
        response, design = patsy.dmatrices(formula, data, eval_env=names)
    else:
        response, design = None, patsy.dmatrix(formula, data, eval_env=names)
    return _plain("formula", design, design.design_info.column_names, response, None) | {"formula": formula[:500]}


def _pipeline(pipeline: Any) -> Plain | None:
    """The last step's model, with the names of the columns that go into the first step."""
    last = pipeline.steps[-1][1]
    inputs, names, response = getattr(pipeline, TRAINING_DATA, (None, None, None))
    if inputs is not None and hasattr(last, "predict") and not hasattr(last, TRAINING_DATA):
        design = pipeline[:-1].transform(inputs) if len(pipeline) > 1 else inputs
        model: Plain | None = _estimator(last, design, _columns(design), response, last.predict(design))
    else:
        model = capture_model(last)
    if model is None or model["kind"] != "model" or len(pipeline) < 2:
        return model
    # Steps that were fitted one by one and then chained leave no record of the first one's input.
    return model | {"pipeline": True, "inputs": None if inputs is None else labels(names) or []}


def _estimator(estimator: Any, inputs: Any, names: Any, response: Any, fitted: Any) -> Plain:
    design = _dense(inputs)
    if getattr(estimator, "fit_intercept", False):
        design, names = np.column_stack([np.ones(len(design)), design]), names and ["Intercept", *names]
    return _plain("sklearn", design, names, response, fitted)


def _dense(inputs: Any) -> Any:
    return inputs.toarray() if hasattr(inputs, "toarray") else np.asarray(inputs, dtype=float)


def _columns(inputs: Any) -> list[Any] | None:
    return list(inputs.columns) if hasattr(inputs, "columns") else None


def _library(value: object) -> str:
    packages = {cls.__module__.partition(".")[0] for cls in type(value).__mro__}
    return next((name for name in ("statsmodels", "sklearn") if name in packages and name in sys.modules), "")


def _plain(library: str, design: Any, names: Any, response: Any, fitted: Any) -> Plain:
    return {
        "kind": "model",
        "library": library,
        "design": plain_array(design, columns=names),
        "response": None if response is None else plain_array(np.ravel(response)),
        "fitted": None if fitted is None else plain_array(np.ravel(fitted)),
    }


def _remembering(fit: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(fit)
    def remembering(self: Any, X: Any, y: Any = None, *args: Any, **options: Any) -> Any:
        inputs = X.copy() if hasattr(X, "copy") else X  # the student may go on to change their table
        result = fit(self, X, y, *args, **options)
        setattr(self, TRAINING_DATA, (inputs, _columns(X), np.array(y)))
        return result

    setattr(remembering, TRAINING_DATA, True)
    return remembering
