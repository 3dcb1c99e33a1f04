"""A column role is one declaration."""

import re
import shutil
import subprocess
import sys

from recsys_core.data.reading import ROLES
from recsys_core.paths import APP_ROOT

MANUAL = APP_ROOT / "docs" / "files.md"
TRIAL = """
from recsys_core.data.reading import interpret, parse, read
from recsys_core.ui.screens.data.guesses import COMMON

file = b"user,item,Store,Till\\na,x,North,left\\nb,x,South,left\\n"
guess = interpret(parse(file)).guesses["branch"]
print(guess.label, guess.value, read(file, branch="Till").receipt.choices["branch"], "branch" in COMMON)
"""


def role_table():
    return "".join(f"| `{role.keyword}` | {role.meaning} |\n" for role in ROLES)


def test_the_manual_lists_the_roles():
    assert f"|---|---|\n{role_table()}\n" in MANUAL.read_text("utf-8")


def test_the_recipe_adds_a_role(tmp_path):
    recipe = re.search(r"## Add a column role.*?```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    package = shutil.copytree(APP_ROOT / "recsys_core", tmp_path / "recsys_core")
    roles = package / "data" / "reading" / "columns" / "roles.py"
    roles.write_text(roles.read_text("utf-8").replace("\nROLES = (", f"\nROLES = ({recipe},"), "utf-8")
    done = subprocess.run([sys.executable, "-c", TRIAL], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "Branch column Store Till True\n", done.stderr


if __name__ == "__main__":
    print(role_table())
