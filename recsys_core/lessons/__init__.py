"""The steps and numbers behind each lesson, taken from the same algorithms and measures as the rest of the app."""

from recsys_core.lessons import editable, word_search
from recsys_core.lessons.auc import count, read_scores, score_table
from recsys_core.lessons.biases import parts, stages
from recsys_core.lessons.bpr import LEARNING_RATE, MOST_TRIPLES, Draw, replay_triples
from recsys_core.lessons.editable import as_matrix, places_of, read_clicks, read_ratings
from recsys_core.lessons.experiments import EXPERIMENTS, SEEDS, Experiment, seeded
from recsys_core.lessons.gradient_descent import MOST_EPOCHS, Path, descend, film_table, read_problem
from recsys_core.lessons.hidden_tastes import Update, filling, not_in_print, replay, three_fillings, tutorial_mf
from recsys_core.lessons.item_pairs import pair_counts, preferences
from recsys_core.lessons.neighbours import Vote, vote

__all__ = [
    "EXPERIMENTS",
    "LEARNING_RATE",
    "MOST_EPOCHS",
    "MOST_TRIPLES",
    "SEEDS",
    "Draw",
    "Experiment",
    "Path",
    "Update",
    "Vote",
    "as_matrix",
    "count",
    "descend",
    "editable",
    "filling",
    "film_table",
    "not_in_print",
    "pair_counts",
    "parts",
    "places_of",
    "preferences",
    "read_clicks",
    "read_problem",
    "read_ratings",
    "read_scores",
    "replay",
    "replay_triples",
    "score_table",
    "seeded",
    "stages",
    "three_fillings",
    "tutorial_mf",
    "vote",
    "word_search",
]
