"""The roomier look of the Learn section."""

from recsys_core.ui.widgets.sources import add_style


def fit_projector() -> None:
    add_style(__file__, "projector.css")
