import ast
from importlib import import_module

import pytest

from recsys_core.paths import APP_ROOT

SOURCES = [*(APP_ROOT / "recsys_core").rglob("*.py"), *(APP_ROOT / "pages").glob("*.py")]
# Pages load only the screens that they draw, so `ui` has no facade.
WITH_FACADE = sorted({path.parent.name for path in (APP_ROOT / "recsys_core").glob("*/__init__.py")} - {"ui"})


@pytest.mark.parametrize("package", WITH_FACADE)
def test_other_packages_import_through_the_facade(package):
    home, bypasses = APP_ROOT / "recsys_core" / package, []
    for path in (path for path in SOURCES if home not in path.parents):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith(f"recsys_core.{package}."):
                module = import_module(node.module)
                offered = module.__all__ if module.__file__.endswith("__init__.py") else []
                bypasses += [f"{path.name}: {alias.name}" for alias in node.names if alias.name not in offered]
    assert bypasses == []
