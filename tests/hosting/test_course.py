import pytest

from recsys_core.data import SAMPLES, samples
from tests.exports.files import as_csv, ratings_frame
from tests.pages.driving import open_page, page_text, workspace


@pytest.fixture
def course(monkeypatch, tmp_path):
    """As if the server had been started with these variables."""
    bundled = dict(SAMPLES)

    def start(**variables):
        (path := tmp_path / "class.csv").write_bytes(as_csv(ratings_frame()))
        for name, value in ({"TASTEMAP_DATA": str(path)} | variables).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(samples, "_loaded", {})
        SAMPLES.clear()
        SAMPLES.update(samples._course() | bundled)

    yield start
    SAMPLES.pop("course")


def test_visitors_start_on_the_course_s_file_share_its_runs_and_can_link_to_them(course):
    course(TASTEMAP_DATA_CHOICES='{"kind": "clicks"}')
    first = open_page("rankings")
    project = workspace(first).project
    assert (project.title, project.data.kind, len(project.data)) == ("class.csv", "clicks", len(ratings_frame()))
    assert workspace(open_page("rankings", **first.query_params)).project.run is project.run
    assert workspace(open_page("data", data="tutorial")).project.sample == "tutorial"


@pytest.mark.parametrize(
    ("variables", "cause"), [({"TASTEMAP_DATA": "gone.csv"}, "Cannot open"), ({"TASTEMAP_DATA_CHOICES": "x"}, "JSON")]
)
def test_a_course_s_file_that_cannot_be_read_is_announced(course, variables, cause):
    course(**variables)
    app = open_page("data")
    assert cause in page_text(app) and workspace(app).project.sample == "films"
