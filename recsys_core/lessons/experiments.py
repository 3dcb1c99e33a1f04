"""Questions that a few prepared runs on a sample answer. Every figure in an answer is read from those runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from recsys_core.data import SplitPlan, load_sample
from recsys_core.evaluation import Goal, Recipe, Run, error_interval

SEEDS = range(5)


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    sample: str
    prepared: Mapping[str, Recipe]  # by name
    look_for: str
    measures: tuple[str, ...]
    answer: Callable[..., str]  # takes the runs, in order
    curves: bool = False  # the effect shows during training
    doomed: Recipe | None = None  # expected to diverge, and so to leave no run

    def recipes(self, seed: int) -> dict[str, Recipe]:
        goal = Goal.of(load_sample(self.sample))
        return {name: replace(seeded(recipe, seed), goal=goal) for name, recipe in self.prepared.items()}

    def to_train(self, seed: int) -> dict[str, Recipe]:
        """A run with nothing changed belongs to several experiments, so it keeps its algorithm's name."""
        return {
            recipe.title if self.prepared[name] == Recipe(recipe.algorithm) else name: recipe
            for name, recipe in self.recipes(seed).items()
        }

    def found_among(self, runs: Mapping[str, Run], seed: int) -> dict[str, Run] | None:
        """Its runs, whatever they are called by now, or None while one is missing."""
        recipes = self.recipes(seed)
        found = {name: run for name, recipe in recipes.items() for run in runs.values() if _made_by(run, recipe)}
        return found if len(found) == len(recipes) else None


def seeded(recipe: Recipe, seed: int) -> Recipe:
    """The seed decides both the hidden rows and the start of training."""
    return replace(recipe, seed=seed, plan=replace(recipe.plan, seed=seed))


def _made_by(run: Run, recipe: Recipe) -> bool:
    if replace(Recipe.of(run), settings=recipe.settings) != recipe:
        return False
    return run.algorithm == recipe.goal.configure(recipe.algorithm, run.trial.train, **recipe.settings)


def _recipe(algorithm: str, split: str = "random", **settings: Any) -> Recipe:
    return Recipe(algorithm, settings, plan=SplitPlan(split))


def _rmse(run: Run) -> str:
    return f"{run.result.summary['rmse']:.3f}"


def _hits(run: Run) -> str:
    return f"{run.result.summary['hit_rate']:.0%}"


def _overfitted(guarded: Run, free: Run) -> str:
    best = min(free.curve, key=lambda point: point.validation.rmse)
    return (
        f"Without regularization the error on training ratings fell to {free.curve[-1].training.rmse:.2f}, against "
        f"{guarded.curve[-1].training.rmse:.2f} with it. But its held-out error was lowest at epoch {best.epoch} of "
        f"{free.curve[-1].epoch}, and on the test it is off by {_rmse(free)}, against {_rmse(guarded)}."
    )


def _rates(slow: Run, right: Run, fast: Run) -> str:
    return (
        f"The tiny rate crawled to an error of {_rmse(slow)} and the default reached {_rmse(right)}. "
        f"The large one kept jumping over the best values and ended at {_rmse(fast)}."
    )


def _biases(both: Run, factors: Run, biases: Run) -> str:
    assert factors.result.errors
    count, gap = factors.algorithm.settings["factors"], error_interval(factors.result.errors, biases.result.errors)
    return (
        f"With factors and biases the error is {_rmse(both)}. The {count} factors alone give {_rmse(factors)}. "
        f"The biases alone, one number for each viewer and each film, give {_rmse(biases)}. Compared viewer by "
        f"viewer, which is far surer than the bars suggest, those two differ by {gap.low:.3f} to {gap.high:.3f} (95%)."
    )


def _bestsellers(few: Run, many: Run, bestsellers: Run) -> str:
    factors = [run.algorithm.settings["factors"] for run in (few, many)]
    return (
        f"Bestsellers put a hidden product in the top ten of {_hits(bestsellers)} of customers. SVD with "
        f"{factors[1]} factors managed {_hits(many)}, and the same method with {factors[0]} managed {_hits(few)}."
    )


def _ranking(rater: Run, svd: Run, bestsellers: Run, ranker: Run) -> str:
    return (
        f"Item neighbours predict ratings with an error of {_rmse(rater)}, against {_rmse(svd)} for SVD, yet have a "
        f"hidden film in the top ten of only {_hits(rater)} of viewers. Bestsellers reach {_hits(bestsellers)} and "
        f"BPR {_hits(ranker)}, and neither predicts a rating at all."
    )


def _splits(random: Run, last: Run, date: Run) -> str:
    split = date.trial.split
    return (
        f"The same method is off by {_rmse(random)} on ratings hidden at random, by {_rmse(last)} on each viewer's "
        f"latest, and by {_rmse(date)} on all that came after one date. There, {split.unseen[0] / len(split.test):.0%} "
        "of the test ratings are by viewers whom training never met."
    )


EXPERIMENTS = {
    "overfit": Experiment(
        "Overfit it",
        "Can a model get better at the ratings it knows, and worse at the ones it does not?",
        "films",
        {"With regularization": _recipe("biased_mf"), "No regularization": _recipe("biased_mf", regularization=0)},
        "Without regularization the training curve dives while the held-out curve turns and climbs. "
        "From that turn on, the model is memorising noise.",
        ("rmse",),
        _overfitted,
        curves=True,
    ),
    "diverge": Experiment(
        "Make it diverge",
        "Larger steps learn faster. What happens when they get too large?",
        "films",
        {
            "Tiny rate": _recipe("biased_mf", learning_rate=0.0002),
            "Default rate": _recipe("biased_mf"),
            "Large rate": _recipe("biased_mf", learning_rate=0.15, slowdown=0),
        },
        "The error is lowest for a rate in the middle. Past some point every correction overshoots more than the "
        "last, and no model comes out at all.",
        ("rmse",),
        _rates,
        curves=True,
        doomed=_recipe("biased_mf", learning_rate=1),
    ),
    "biases": Experiment(
        "Drop the biases",
        "What matters more for predicting a rating: personal taste, or who is generous and which films are good?",
        "films",
        {
            "Factors and biases": _recipe("biased_mf"),
            "Factors alone": _recipe("mf", shrinkage=0, normalize=False),
            "Biases alone": _recipe("baseline"),
        },
        "Plain factorisation, as the tutorial first gives it, loses to the biases alone, which know nothing of taste. "
        "The two together are best.",
        ("rmse",),
        _biases,
    ),
    "bestsellers": Experiment(
        "Lose to bestsellers",
        "Can a personal model do worse than showing everybody the same bestsellers?",
        "shop",
        {
            "SVD, few factors": _recipe("svd"),
            "SVD, many factors": _recipe("svd", factors=128),
            "Bestsellers": _recipe("popularity"),
        },
        "With many factors SVD copies the table, blanks included, and so learns that nobody wants anything new. "
        "Only the yardstick shows that this is worse than no model.",
        ("hit_rate", "ndcg"),
        _bestsellers,
    ),
    "ranking": Experiment(
        "RMSE against ranking",
        "Does the model that predicts ratings best also make the best top ten?",
        "films",
        {
            "Item neighbours": _recipe("item_knn"),
            "SVD": _recipe("svd"),
            "Bestsellers": _recipe("popularity"),
            "BPR": _recipe("bpr"),
        },
        "The winner on RMSE is far behind on hit rate. RMSE asks only about films that a viewer chose to watch; "
        "a list has to find those films among thousands.",
        ("rmse", "hit_rate"),
        _ranking,
    ),
    "split": Experiment(
        "Random or by date",
        "Does hiding ratings at random make a model look better than it will be next month?",
        "films",
        {
            "Split at random": _recipe("biased_mf"),
            "Split by last ratings": _recipe("biased_mf", "last"),
            "Split by date": _recipe("biased_mf", "date"),
        },
        "The error grows as the test gets closer to real use. A random split lets the model learn from the future, "
        "and hardly ever asks it about a newcomer.",
        ("rmse",),
        _splits,
    ),
}
