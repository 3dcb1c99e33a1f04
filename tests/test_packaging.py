"""The built wheel, away from the checkout: an editable install would hide a file left out of it."""

import subprocess
import sys
import zipfile

import pytest

from benchmarks.visitor import Visitor
from recsys_core.paths import APP_ROOT
from tests.browser.driving import running_server


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, APP_ROOT]
    subprocess.run(command, check=True, capture_output=True)
    (wheel,) = folder.glob("tastemap-*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_adds_one_package_and_one_command(installed):
    (info,) = installed.glob("*.dist-info")
    assert {path.name for path in installed.iterdir()} == {"recsys_core", info.name}
    assert "tastemap = recsys_core.launcher:main" in (info / "entry_points.txt").read_text()
    assert "Requires-Dist: numba" in (info / "METADATA").read_text()


def test_the_command_serves_the_app_with_its_samples_from_an_empty_folder(installed, tmp_path):
    launch = f"import recsys_core.launcher as l; assert l.APP_ROOT.is_relative_to({str(installed)!r}); l.main()"
    with running_server([sys.executable, "-c", launch], tmp_path, PYTHONPATH=str(installed)) as (address, _):
        visitor = Visitor(address)
        visitor.open("evaluation", "data=shop")
        assert visitor.shows("Its lists beat")
        visitor.open("data")
        assert visitor.shows("stays on the computer")
        assert not visitor.errors
        visitor.close()


def test_the_command_listens_on_loopback_unless_told_otherwise(tmp_path):
    probe = (
        "import streamlit.web.bootstrap as b, streamlit as st, recsys_core.launcher as l;"
        "b.run = lambda *a, **k: print(st.get_option('server.address'), st.get_option('server.port')); l.main()"
    )
    for flags, expected in ([], "127.0.0.1 8501"), (["--server.address=localhost", "--server.port=9"], "localhost 9"):
        result = subprocess.run([sys.executable, "-c", probe, *flags], cwd=APP_ROOT, capture_output=True, text=True)
        assert result.stdout.strip().endswith(expected), result.stderr
