"""Uploading and downloading as a visitor does."""

from functools import partial

from recsys_core.errors import DataError
from tests.browser import driving as browser
from tests.pages.driving import labelled, settle, workspace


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
    """For each file that the page offers, a call that clicks its button and returns what arrives."""
    buttons = [one for one in settle(app).button if (one.key or "").startswith("download_") and not one.disabled]
    names = [button.key.removeprefix("download_") for button in buttons]
    return {name: partial(_download, app, name) for name in names}


def _download(app, name):
    app.button(key=f"download_{name}").click().run()
    download = workspace(app).downloads[-1]
    assert download.file_name == name and download.job.done.wait(120)
    settle(app)
    if download.failure:
        raise DataError(download.failure)
    return download.content
