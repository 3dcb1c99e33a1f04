"""Drawing (user, clicked, unclicked) triples and learning from them."""

from typing import Any

import numpy as np

from recsys_core.compute import LANES, inline, kernel, load, prefetch, random_below, store, total, zero

DRAWN_AT_ONCE = 512
_STRETCH = 2048
_REDRAWS = 64  # then the triple is dropped: its user has clicked all, or nearly all, that is on offer


@kernel
def mark_clicks(user: np.ndarray, item: np.ndarray, marks: np.ndarray, shared_marks: bool) -> None:
    """Set one bit for each click. Shared marks have fewer bits than there are items, and a power of two."""
    last = marks.shape[1] - 1 if shared_marks else -1
    for row in range(len(user)):
        marks[user[row], (item[row] >> 5) & last] |= 1 << (item[row] & 31)


@kernel
def group_clicks(
    user: np.ndarray, item: np.ndarray, group_of: np.ndarray, seat: np.ndarray, starts: np.ndarray, grouped: np.ndarray
) -> None:
    """Sort clicks by their item's group, as (user, the item's seat in its group).

    `starts` comes in as zeros, two more than there are groups.
    """
    for row in range(len(item)):
        starts[group_of[np.uint32(item[row])] + 2] += 1
    for group in range(2, len(starts)):
        starts[group] += starts[group - 1]
    for row in range(len(item)):
        group = group_of[np.uint32(item[row])] + 1
        place = np.uint64(starts[group])
        grouped[place, 0], grouped[place, 1] = user[row], seat[np.uint32(item[row])]
        starts[group] += 1


@inline
def _has_clicked(user_starts: np.ndarray, clicked: np.ndarray, user: int, item: int) -> bool:
    low, high = user_starts[user], user_starts[user + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if clicked[middle] <= item else (low, middle)
    return clicked[low] == item


@kernel
def draw_triples(
    clicks: np.ndarray,
    offered: np.ndarray,
    marks: np.ndarray,
    shared_marks: bool,
    user_starts: np.ndarray,
    clicked: np.ndarray,
    counter: int,
    count: int,
    triples: np.ndarray,
) -> int:
    """Fill rows 0 to 2 of `triples` with clicks and offered items that their users have not clicked.

    Items are given as seats in `offered`. Returns how many were drawn.
    Row 3 is scratch. It uses fewer than `count` × 128 random numbers.
    """
    last = marks.shape[1] - 1 if shared_marks else -1
    # Every click is equally likely, but one call's come from one stretch, whose users then stay in the cache.
    size = np.uint64(len(clicks))
    first, stretch = random_below(counter - 1, size), _STRETCH if size > _STRETCH else np.int64(size)
    for n in range(count):
        click = first + random_below(counter + n, stretch)
        click = click if click < size else click - size
        triples[0, n], triples[1, n], triples[3, n] = clicks[click, 0], clicks[click, 1], n
    counter += count
    pending = count
    for _ in range(_REDRAWS):
        for n in range(pending):
            place, seat = triples[3, n], random_below(counter + n, len(offered))
            triples[2, place] = seat
            prefetch(marks, triples[0, place], (offered[seat] >> 5) & last)
        # Failures are listed without a branch and drawn again together: one in five would mispredict.
        failed = 0
        for n in range(pending):
            place = triples[3, n]
            u, j = triples[0, place], offered[triples[2, place]]
            marked = (marks[u, np.uint32((j >> 5) & last)] >> (j & 31)) & 1
            if shared_marks and marked and not _has_clicked(user_starts, clicked, u, j):
                continue
            triples[3, np.uint32(failed)] = place
            failed += int(marked != 0)
        counter += pending
        pending = failed
        if not pending:
            break
    for n in range(pending - 1, -1, -1):
        count -= 1
        for part in range(3):
            triples[part, triples[3, n]] = triples[part, count]
    return count


@inline
def _sigmoid_of_minus(x: Any) -> Any:
    """1 / (1 + eˣ) within 1e-5, in arithmetic that vectorises: a series for e^(x/32), squared five times."""
    one, bound = np.float32(1), np.float32(16)
    t = (bound if x > bound else -bound if x < -bound else x) * np.float32(1 / 32)
    power = np.float32(1 / 24) + t * (np.float32(1 / 120) + t * np.float32(1 / 720))
    power = one + t * (one + t * (np.float32(1 / 2) + t * (np.float32(1 / 6) + t * power)))
    for _ in range(5):
        power *= power
    return one / (one + power)


@kernel
def apply_triples(
    triples: np.ndarray,
    count: int,
    batch: int,
    w: np.ndarray,
    h: np.ndarray,
    bias: np.ndarray,
    rates: np.ndarray,
    penalty: np.float32,
    margins: np.ndarray,
) -> float:
    """One update for each triple, with the margins x of a batch taken before its updates. Returns Σ|x|.

    `rates` holds the learning rates of w, h and the item biases. `margins` is scratch of `batch` numbers.
    """
    w_rate, h_rate, bias_rate, one = rates[0], rates[1], rates[2], np.float32(1)
    w_keep, h_keep, bias_keep = one - w_rate * penalty, one - h_rate * penalty, one - bias_rate * penalty
    size, beyond_cache = 0.0, h.size > 2**18
    for first in range(0, count, batch):
        taken = batch if batch < count - first else count - first
        for n in range(taken):
            at = np.uint32(first + n)
            u, i, j = triples[0, at], triples[1, at], triples[2, at]
            products = zero()
            for k in range(0, w.shape[1], LANES):
                products = products + load(w, u, k) * (load(h, i, k) - load(h, j, k))
            margins[n] = total(products) + bias[i] - bias[j]
        batch_size = np.float32(0)
        for n in range(taken):
            batch_size += abs(margins[n])
            margins[n] = _sigmoid_of_minus(margins[n])
        size += float(batch_size)
        for n in range(taken):
            at = np.uint32(first + n)
            u, i, j, z = triples[0, at], triples[1, at], triples[2, at], margins[n]
            w_step, h_step = w_rate * z, h_rate * z
            coming = np.uint32(first + n + batch if first + n + batch < count else first + n)
            if beyond_cache:
                for k in range(0, w.shape[1], LANES):
                    prefetch(h, triples[1, coming], k)
                    prefetch(h, triples[2, coming], k)
            next_user = triples[0, coming]
            for k in range(0, w.shape[1], LANES):
                prefetch(w, next_user, k)
                w_old, i_old, j_old = load(w, u, k), load(h, i, k), load(h, j, k)
                store(w, u, k, w_keep * w_old + w_step * (i_old - j_old))
                store(h, i, k, h_keep * i_old + h_step * w_old)
                store(h, j, k, h_keep * j_old - h_step * w_old)
            bias[i] = bias_keep * bias[i] + bias_rate * z
            bias[j] = bias_keep * bias[j] - bias_rate * z
    return size


@kernel
def learn_from_clicks(
    clicks: np.ndarray,
    offered: np.ndarray,
    marks: np.ndarray,
    shared_marks: bool,
    user_starts: np.ndarray,
    clicked: np.ndarray,
    counter: int,
    draws: int,
    triples: np.ndarray,
    batch: int,
    w: np.ndarray,
    h: np.ndarray,
    bias: np.ndarray,
    own_h: np.ndarray,
    own_bias: np.ndarray,
    rates: np.ndarray,
    penalty: np.float32,
    margins: np.ndarray,
) -> float:
    """Draw and apply `draws` triples. Only the users of `clicks` and the `offered` items change.

    It works on a compact copy of those items, unless `own_h` is empty: a core prefetches neighbouring rows, and
    would keep taking them from the others.
    """
    copied = len(offered) if len(own_h) else 0
    for seat in range(copied):
        own_bias[seat] = bias[offered[seat]]
        for k in range(0, h.shape[1], LANES):
            store(own_h, seat, k, load(h, offered[seat], k))
    size = 0.0
    for done in range(0, draws, DRAWN_AT_ONCE):
        count = DRAWN_AT_ONCE if draws - done > DRAWN_AT_ONCE else draws - done
        count = draw_triples(
            clicks,
            offered,
            marks,
            shared_marks,
            user_starts,
            clicked,
            counter + done * 128,
            count,
            triples,
        )
        if not copied:
            for n in range(count):
                triples[1, n], triples[2, n] = offered[triples[1, n]], offered[triples[2, n]]
        vectors, biases = own_h if copied else h, own_bias if copied else bias
        size += apply_triples(triples, count, batch, w, vectors, biases, rates, penalty, margins)
    for seat in range(copied):
        bias[offered[seat]] = own_bias[seat]
        for k in range(0, h.shape[1], LANES):
            store(h, offered[seat], k, load(own_h, seat, k))
    return size
