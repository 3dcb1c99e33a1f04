"""The `tastemap` command: the app on this computer only, with limits to suit. Other flags go to Streamlit."""

import os
import sys

from recsys_core.limits import app_limits
from recsys_core.paths import APP_ROOT
from recsys_core.server import start_first_run


def main() -> None:
    os.environ.setdefault("TASTEMAP_PROFILE", "local")
    # Set in the environment, these yield to the user's own flags and variables.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    os.environ.setdefault("STREAMLIT_BROWSER_GATHER_USAGE_STATS", "false")
    os.environ.setdefault("STREAMLIT_SERVER_SHOW_EMAIL_PROMPT", "false")
    os.environ.setdefault("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", str(app_limits().file_mb))
    from streamlit.web.cli import main as streamlit

    start_first_run()
    streamlit(["run", str(APP_ROOT / "app.py"), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
