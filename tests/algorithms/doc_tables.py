"""Rewrites the generated tables of docs/algorithms.md: `python -m tests.algorithms.doc_tables`."""

import re
from pathlib import Path

import recsys_core as rc
from recsys_core.evaluation.measures import MEASURES

PAGE = Path(__file__).parents[2] / "docs" / "algorithms.md"


def shown(value):
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return f"{value:g}"
    return f"`{value}`"


def table(header, rows):
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows))


def settings_table(names):
    """Algorithms that share a table show their textbook values side by side where those differ."""
    algorithms, rows = [rc.ALGORITHMS[name] for name in names], {}
    presets = [algorithm.textbook_for(rc.load_sample("tutorial")) for algorithm in algorithms]
    for key in dict.fromkeys(key for algorithm in algorithms for key in algorithm.declared()):
        owners = [algorithm for algorithm in algorithms if key in algorithm.declared()]
        setting = owners[-1].declared()[key]
        allowed = "" if setting.form == "flag" else f"{setting.low:g} to {setting.high:g}"
        only = [owners[0].name] * (len(owners) < len(algorithms)) + [setting.only_for] * bool(setting.only_for)
        rows[key] = [
            f"`{key}`",
            shown(setting.default) + " †" * setting.follows_data,
            " / ".join(dict.fromkeys(shown(preset[key]) for preset in presets if key in preset)),
            ", ".join(map(shown, setting.choices)) if setting.choices else allowed,
            setting.help + "".join(f" Only for {one}." for one in only),
        ]
    return table(["Setting", "Default", "Textbook", "Range", "Meaning"], rows.values())


def generated(subject):
    if subject == "measures":
        return table(["Key", "Definition"], [[f"`{key}`", measure.definition] for key, measure in MEASURES.items()])
    return settings_table(subject.split())


def current(text):
    return re.sub(r"(<!-- table: (.*) -->\n)(\|.*\n)*", lambda found: found[1] + generated(found[2]), text)


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text("utf-8")), "utf-8")
