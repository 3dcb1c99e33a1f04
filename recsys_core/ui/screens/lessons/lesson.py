"""What every lesson declares."""

from collections.abc import Callable
from typing import NamedTuple

from recsys_core.ui.screens.lessons.editor import Editor
from recsys_core.ui.widgets.view import View

TUTORIAL = "T. Horváth, *Recommender Systems* (tutorial, Znalosti 2012)"
LECTURE = "Y. Zhang, *Bayesian Personalized Ranking* (Texas A&M CSCE 670, lecture 14, 2025)"


class Lesson(NamedTuple):
    title: str
    idea: str
    table: Editor
    show: Callable[[View], None]  # raises DataError or TrainingError where the table gives nothing to show
    things_to_try: str
    source: str
    in_print: str = ""  # why a number or a sign differs from the printed one
