"""Rewrites the generated tables of docs/algorithms.md: `python -m tests.algorithms.doc_tables`."""

import re
from pathlib import Path

import recsys_core as rc
from recsys_core.algorithms import Timed
from recsys_core.data import METHODS
from recsys_core.evaluation.measures import MEASURES

TIME = Timed.declared()
PAGE = Path(__file__).parents[2] / "docs" / "algorithms.md"


def shown(value):
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return f"{value:g}"
    return f"`{value}`"


def table(header, rows):
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows))


def settings_table(algorithms, keys):
    """Algorithms that share a table show their textbook values side by side where those differ."""
    rows = {}
    presets = [algorithm.textbook_for(rc.load_sample("tutorial")) for algorithm in algorithms]
    for key in keys:
        owners = [algorithm for algorithm in algorithms if key in algorithm.declared()]
        setting = owners[-1].declared()[key]
        allowed = "" if setting.form in ("flag", "optional number") else f"{setting.low:g} to {setting.high:g}"
        only = filter(None, [len(owners) < len(algorithms) and owners[0].name, setting.only_for])
        rows[key] = [
            f"`{key}`",
            shown(setting.default) + (" †" if setting.follows_data else ""),
            " / ".join(dict.fromkeys(shown(preset[key]) for preset in presets if key in preset)),
            ", ".join(map(shown, setting.choices)) if setting.choices else allowed,
            setting.help + "".join(f" Only for {one}." for one in only),
        ]
    return table(["Setting", "Default", "Textbook", "Range", "Meaning"], rows.values())


def generated(subject):
    if subject == "splits":
        rows = [[f"`{key}`", ", ".join(map(shown, one.fields)), one.summary] for key, one in METHODS.items()]
        return table(["Method", "Takes", "Held out"], rows)
    if subject == "time":
        return settings_table([Timed], TIME)
    if subject == "measures":
        return table(["Key", "Definition"], [[f"`{key}`", measure.definition] for key, measure in MEASURES.items()])
    algorithms = [rc.ALGORITHMS[name] for name in subject.split()]
    keys = dict.fromkeys(key for algorithm in algorithms for key in algorithm.declared() if key not in TIME)
    return settings_table(algorithms, keys)


def current(text):
    return re.sub(r"(<!-- table: (.*) -->\n)(\|.*\n)*", lambda found: found[1] + generated(found[2]), text)


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text("utf-8")), "utf-8")
