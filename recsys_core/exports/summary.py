"""The report's first screen: whether to personalise, on what evidence and for whom, with no term of the trade."""

from collections.abc import Callable
from typing import NamedTuple

from recsys_core.data import fees_still_allowed, money, quoted, rules_sentence
from recsys_core.evaluation import LIST_LENGTH, MODEL, Run, by_activity, newcomers, sought, worth_of

_DECISIONS = {
    "better": ("Personalise", "Personal lists did clearly better than {}."),
    "no clear difference": (
        "No clear case for personalising",
        "Personal lists did about as well as {}.",
    ),
    "worse": ("Do not personalise with this method", "Its lists did worse than {}."),
    "too little data": ("Too little data to decide", "Nothing here shows that personal lists would help."),
}


class Bar(NamedTuple):
    name: str
    figure: str
    length: float  # 1 for the longest


class Contest(NamedTuple):
    title: str
    bars: list[Bar]


def decision(run: Run) -> tuple[str, str]:
    """A headline, and the sentence under it."""
    finding = run.verdict.lists
    if run.algorithm.is_yardstick and finding.outcome != "too little data":
        if run.choice:
            return _DECISIONS["no clear difference"][0], "A simple list was the best of the methods tried."
        return "These are simple lists", "To learn whether personalising pays, make the report for a personal method."
    headline, sentence = _DECISIONS[finding.outcome]
    return headline, sentence.format(finding.against)


def evidence(run: Run) -> list[str]:
    finding, ours, yardstick = run.verdict.lists, run.result.lists, run.trial.yardstick("ndcg")
    if finding.outcome == "too little data" or ours is None or yardstick is None:
        return [finding.sentence]
    words = run.words
    test = [f"A model made a top {LIST_LENGTH} for each {words.user}.", run.verdict.scope]
    share = f"{ours.mean('hit_rate'):.0%} of {len(ours.users):,} {words.users}"
    found = f"For {share}, the list held one of the {sought(run.trial)}."
    luck = "could be luck" if finding.outcome == "no clear difference" else "is more than luck"
    gap = f"Counting every find and its place, the gap to the best simple list {luck}."
    return [*test, found] if finding.is_the_yardstick else [*test, found, gap]


def contests(run: Run) -> list[Contest]:
    """The figures that a reader should remember."""
    finding, yardstick = run.verdict.lists, run.trial.yardstick("ndcg")
    if finding.outcome == "too little data" or finding.is_the_yardstick or yardstick is None:
        return []

    def contest(title: str, ours: float, theirs: float, show: Callable[[float], str]) -> Contest:
        sides = ("These lists", ours), (yardstick.title, theirs)
        return Contest(title, [Bar(name, show(value), value / (max(ours, theirs) or 1)) for name, value in sides])

    hit_rates = run.result.value("hit_rate"), yardstick.result.value("hit_rate")
    found = [contest("Lists that found something", *hit_rates, "{:.0%}".format)]
    if worth := run.derived(worth_of):
        found.append(contest("Spend covered", worth.covered.estimate, worth.yardstick_covered.estimate, money))
    return found


def reach(run: Run) -> list[str]:
    """Whom the lists serve, and whom they cannot."""
    finding, words, sentences = run.verdict.lists, run.words, []
    if finding.outcome == "too little data":
        return []
    shares = by_activity(run, "hit_rate")
    if len(shares) > 1 and not finding.is_the_yardstick:
        (light, their_light), (heavy, their_heavy) = shares[[MODEL, shares.columns[-1]]].to_numpy()[[0, -1]]
        sentences.append(
            f"The lists found something for {light:.0%} of the {words.users} with the shortest histories (the simple "
            f"list: {their_light:.0%}), and for {heavy:.0%} of those with the longest ({their_heavy:.0%})."
        )
    acting, new = newcomers(run.trial.split)
    if new and run.trial.looks_forward:
        sentences.append(
            f"Of the period's {acting:,} {words.users}, {new:,} had no history, so no list could be personal for them."
        )
    return sentences


def restrictions(run: Run) -> list[str]:
    data, rules = run.trial.split.data, run.trial.goal.rules
    sentences = [rules_sentence(rules, data)] if rules else []
    if len(fees := fees_still_allowed(data, rules)):
        sentences.append(
            f"Before sending any list, check what looks like a fee and is not ruled out: "
            f"{quoted(data.items.labels[fees].tolist())}."
        )
    return sentences
