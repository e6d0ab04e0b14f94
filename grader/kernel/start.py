"""The script that a fresh interpreter runs to become a template or a cold kernel."""

import gc
import importlib
import json
import os
import pkgutil
import sys
import types

ALIAS = "_kernel"


def main() -> None:
    gc.disable()  # loading libraries makes much that lasts and little garbage
    options = json.loads(sys.argv.pop())
    # Under another name and with no path afterwards, so that the rest of the package cannot be imported.
    package = sys.modules[ALIAS] = types.ModuleType(ALIAS)
    package.__path__ = [os.path.dirname(os.path.dirname(os.path.abspath(__file__)))]
    for module in pkgutil.iter_modules([os.path.join(package.__path__[0], "answers")]):
        importlib.import_module(f"{ALIAS}.answers.{module.name}")
    role = importlib.import_module(f"{ALIAS}.kernel.{options.pop('role')}")
    checkout = os.path.dirname(package.__path__.pop())
    if not checkout.endswith("-packages"):
        sys.path[:] = [entry for entry in sys.path if entry != checkout]
    sys.modules["grader"] = None  # type: ignore[assignment]
    role.main(**options)


if __name__ == "__main__":
    main()
