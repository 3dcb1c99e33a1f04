"""Uploading and downloading as a visitor does."""

from unittest.mock import patch

from streamlit.runtime.media_file_manager import MediaFileManager

from tests.browser import driving as browser
from tests.pages.driving import labelled, settle


def upload(app, name, content, uploader="upload"):
    (widget,) = [widget for widget in app.file_uploader if widget.key.startswith(uploader)]
    widget.upload(name, content)
    return settle(app)


def upload_in_browser(page, name, content):
    uploader = page.locator("input[type=file]").first.element_handle()
    uploader.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    # The uploader is replaced by an empty one once the server has taken the file.
    page.wait_for_function("uploader => !uploader.isConnected", arg=uploader)
    browser.settle(page)


def choose(app, label, option):
    labelled(app.selectbox, label).select(option)
    return settle(app)


def press(app, label):
    labelled(app.button, label).click()
    return settle(app)


def downloads(app):
    """For each file that the page offers, what Streamlit would call at a click."""
    with patch.object(MediaFileManager, "add_deferred", autospec=True, return_value="id") as offered:
        settle(app)
    return {call.kwargs["file_name"]: call.args[1] for call in offered.call_args_list}
