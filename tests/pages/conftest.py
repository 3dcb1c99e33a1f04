import pytest
from streamlit.runtime.pages_manager import PagesManager


@pytest.fixture(autouse=True)
def fresh_server():
    """Each test meets a server that nobody has visited, and so still reads pages/ by itself."""
    PagesManager.uses_pages_directory = None
