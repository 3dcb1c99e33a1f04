"""A run as a Python script on the public interface. Every value enters it through `repr`, and so stays a value."""

from typing import Any

from recsys_core.data.reading import choices_for_test
from recsys_core.exports.settings_file import Origin, SavedRun


def script_text(saved: SavedRun) -> str:
    recipe, origin = saved.recipe, saved.origin
    listing = {name: value for name, value in recipe.goal.arguments.items() if name != "liked"}
    needs = "" if origin.sample else ", and the data in the folder that it is run from"
    return f'''"""Repeats a Tastemap run. It needs the tastemap package{needs}."""

try:
    import recsys_core as rc
except ModuleNotFoundError as error:
    raise SystemExit(
        f"{{error}}. Run this with the Python that has Tastemap: after `make run`, that is .venv/bin/python in "
        "Tastemap's folder. Or install it here: pip install <Tastemap's folder>"
    ) from None

data = {_loading(origin)}
if data.fingerprint != {origin.fingerprint!r}:
    print("This is not the data that the run was made on, so the figures will differ.")

algorithm = {recipe.algorithm!r}
settings = {_call("dict", [], {"seed": recipe.seed} | recipe.settings)}
goal = {_call("dict", [], recipe.goal.arguments)}

split = {_call("rc.split", ["data"], recipe.plan.arguments)}
model = rc.fit(algorithm, split.train, **settings)

print(rc.verdict(model, split, **goal))
# Data too small to split is measured on the rows that it was trained on.
figures = rc.evaluate(model, split.train if split.too_small else split.test, **goal)
for name, value in figures.items():
    print(f"{{name}}: {{value:g}}")

# Lists meant for use come from all the rows.
lists = {_call("rc.fit(algorithm, data, **settings).recommend", [], {"n": 10} | listing)}
print(lists.head(10))
'''


def _loading(origin: Origin) -> str:
    if origin.sample:
        return f"rc.load_sample({origin.sample!r})"
    names = {"names": origin.names_file} if origin.names_file else {}
    loading = _call("rc.read", [repr(origin.file)], names | origin.reading)
    if not origin.test_file:
        return loading
    test = _call("rc.read", [repr(origin.test_file)], names | choices_for_test(origin.reading))
    return f"{loading}\ntest = {test}\ndata = rc.split(data, test=test).data"


def _call(function: str, arguments: list[str], keywords: dict[str, Any]) -> str:
    parts = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    if len(line := f"{function}({', '.join(parts)})") < 80:
        return line
    return "\n".join([f"{function}(", *(f"    {part}," for part in parts), ")"])
