"""A biased factorisation taken apart: what the predictions are with only the first few of its terms."""

from dataclasses import replace

from recsys_core.algorithms import configure, trained
from recsys_core.data import Dataset
from recsys_core.models import FactorModel

# The tutorial's rate of 0.1 leaves biases that jump with every rating drawn.
_LEARNING_RATE = 0.02


def stages(data: Dataset, learn_mean: bool) -> list[FactorModel]:
    """One trained model four times: with μ alone, then the user's bias, the item's, and the factors too."""
    algorithm = configure("biased_mf", data, "textbook", learn_mean=learn_mean, learning_rate=_LEARNING_RATE)
    whole = trained(algorithm, data, 0)
    assert isinstance(whole, FactorModel)
    both = replace(whole, w=0 * whole.w)
    user = replace(both, biases=replace(both.biases, item=0 * both.biases.item))
    mean = replace(user, biases=replace(user.biases, user=0 * user.biases.user))
    return [mean, user, both, whole]


def parts(model: FactorModel, user: int, item: int) -> list[float]:
    """What each of the four stages adds to one prediction."""
    terms = model.terms(user, item)
    roles = "mean", "user bias", "item bias", "factor"
    return [sum(term.contribution for term in terms if term.role == role) for role in roles]
