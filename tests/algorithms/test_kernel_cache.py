import ast
import shutil
import subprocess
import sys

from recsys_core.paths import APP_ROOT

KERNEL = """
from recsys_core.compute import kernel, random_below

@kernel
def draw():
    return random_below(1, 1_000_000)

print(draw(), len(draw.stats.cache_hits))
"""


def test_an_edit_to_what_a_kernel_imports_reaches_the_next_run(tmp_path):
    compute = shutil.copytree(APP_ROOT / "recsys_core/compute", tmp_path / "recsys_core/compute")
    (tmp_path / "recsys_core/__init__.py").touch()
    (tmp_path / "drawing.py").write_text(KERNEL)

    def run():
        return subprocess.check_output([sys.executable, "-B", "drawing.py"], cwd=tmp_path, text=True).split()

    (first, _), again = run(), run()
    draws = compute / "draws.py"
    draws.write_text(draws.read_text().replace("0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17"))
    assert again == [first, "1"]
    assert run()[0] != first


def test_kernels_import_only_what_the_cache_depends_on():
    trees = [ast.parse(path.read_text("utf-8")) for path in APP_ROOT.glob("recsys_core/*/kernels/*.py")]
    imported = {node.module for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {module for module in imported if module.startswith("recsys_core")} == {"recsys_core.compute"}
