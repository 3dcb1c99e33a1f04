"""From bytes to a data set, and from a data set to a split."""

from recsys_core.data.dataset import Dataset, Kind
from recsys_core.data.fees import fees_still_allowed, likely_fees
from recsys_core.data.health import check_health
from recsys_core.data.ids import IdMap, id_list
from recsys_core.data.joining import with_test
from recsys_core.data.nouns import PLAIN_WORDS, Words, listed
from recsys_core.data.receipt import Receipt
from recsys_core.data.rules import NO_RULES, Rules, narrowed, quoted, rules_sentence
from recsys_core.data.samples import SAMPLES, first_sample, load_sample, loaded_samples
from recsys_core.data.spending import gap_as_shown, money, net_spend
from recsys_core.data.split_methods import LARGEST_SEED, LONGEST_PERIOD, METHODS, SplitPlan, long_date
from recsys_core.data.splits import FEWEST_ROWS, Split, folds_of, for_choosing, split, split_by, usual_plan, with_period

__all__ = [
    "FEWEST_ROWS",
    "LARGEST_SEED",
    "LONGEST_PERIOD",
    "METHODS",
    "NO_RULES",
    "PLAIN_WORDS",
    "SAMPLES",
    "Dataset",
    "IdMap",
    "Kind",
    "Receipt",
    "Rules",
    "Split",
    "SplitPlan",
    "Words",
    "check_health",
    "fees_still_allowed",
    "first_sample",
    "folds_of",
    "for_choosing",
    "gap_as_shown",
    "id_list",
    "likely_fees",
    "listed",
    "load_sample",
    "loaded_samples",
    "long_date",
    "money",
    "narrowed",
    "net_spend",
    "quoted",
    "rules_sentence",
    "split",
    "split_by",
    "usual_plan",
    "with_period",
    "with_test",
]
