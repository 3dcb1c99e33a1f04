from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data.split_methods import METHODS
from tests.algorithms.tables import from_pairs, noise

every_method = pytest.mark.parametrize("method", [name for name, one in METHODS.items() if "test" in one.fields])


def dated(data, seconds, undated=0.0):
    time = np.asarray(seconds).astype("datetime64[s]")
    time[np.random.default_rng(1).random(len(data)) < undated] = np.datetime64("NaT")
    return replace(data, time=time)


PLAIN = noise(100, 80, 0.3)
SECONDS = np.random.default_rng(0).integers(10**9, size=len(PLAIN))
DATA = dated(PLAIN, SECONDS)


def frames(parts):
    return [part.to_frame() for part in (parts.train, parts.validation, parts.test)]


@every_method
def test_every_row_lands_in_one_part_of_the_asked_size(method):
    parts = rc.split(DATA, method, test=0.25, validation=0.15)
    rejoined, whole = (frame.sort_values("value").values for frame in (pd.concat(frames(parts)), DATA.to_frame()))
    np.testing.assert_array_equal(rejoined, whole)
    assert [len(frame) / len(DATA) for frame in frames(parts)] == pytest.approx([0.6, 0.15, 0.25], abs=0.015)
    assert parts.test.users is DATA.users and parts.test.items is DATA.items
    assert f"{len(parts.test):,} for the final test" in parts.describe()


def test_the_seed_decides_a_random_split():
    first, again, other = (rc.split(DATA, seed=seed).test.fingerprint for seed in (1, 1, 2))
    assert first == again != other


@every_method
def test_values_play_no_part_in_the_split(method):
    changed = rc.split(replace(DATA, value=DATA.value[::-1]), method).test
    np.testing.assert_array_equal(changed.time, rc.split(DATA, method).test.time)


@pytest.mark.parametrize("undated", [0, 0.2])
def test_each_users_last_events_are_held_out(undated):
    parts = rc.split(dated(PLAIN, SECONDS, undated), "last")
    train, validation, test = (frame.groupby("user").time for frame in frames(parts))
    assert (train.max() < validation.min()).all()
    assert (validation.max() < test.min()).all()
    assert not np.isnat(np.append(parts.validation.time, parts.test.time)).any()


def test_a_user_keeps_at_least_one_event_for_training():
    user = np.repeat(np.arange(90), np.arange(90) % 3 + 1)
    data = dated(from_pairs(user, np.arange(len(user)), np.ones(len(user))), np.arange(len(user)))
    assert rc.split(data, "last", test=0.5, validation=0.3).train.user_counts.tolist() == [1] * 90


def test_one_date_cuts_everybody_and_never_cuts_a_moment():
    parts = rc.split(dated(PLAIN, SECONDS // 10**7 * 10**7, undated=0.1), "date")
    train, validation, test = (frame.time for frame in frames(parts))
    assert train.max() < validation.min() <= validation.max() < test.min()
    assert not test.isna().any()
    assert f"everything from {test.min().day} {test.min():%B %Y} on" in parts.describe()


def test_unseen_users_and_items_are_counted():
    parts = rc.split(noise(150, 150, 0.01))
    train, _, test = frames(parts)
    assert parts.unseen == ((~test.user.isin(train.user)).sum(), (~test.item.isin(train.item)).sum())
    assert min(parts.unseen) > 0


@every_method
def test_a_tiny_table_trains_on_everything_and_says_so(method):
    parts = rc.split(rc.load_sample("tutorial"), method)
    assert parts.too_small
    assert [len(frame) for frame in frames(parts)] == [15, 0, 0]
    assert "too small to split" in parts.describe()


def test_a_repeated_pair_cannot_be_on_both_sides():
    rows = PLAIN.to_frame()
    train, _, test = frames(rc.split(rc.read(pd.concat([rows, rows]))))
    assert train.merge(test, on=["user", "item"]).empty


@pytest.mark.parametrize("method", ["last", "date"])
def test_splitting_by_time_needs_dates(method):
    for data in (PLAIN, dated(PLAIN, SECONDS, undated=1)):
        with pytest.raises(rc.DataError, match="no dates"):
            rc.split(data, method)


def test_one_moment_cannot_be_cut_by_date():
    with pytest.raises(rc.DataError, match="Split at random"):
        rc.split(dated(PLAIN, SECONDS * 0), "date")


@pytest.mark.parametrize(
    "plan",
    [{"method": "x"}, {"test": 0}, {"test": np.nan}, {"validation": 0.9}, {"test": "0.2"}, {"seed": -1}],
    ids=str,
)
def test_a_bad_plan_is_refused(plan):
    with pytest.raises(rc.DataError, match="must"):
        rc.split(DATA, **plan)
