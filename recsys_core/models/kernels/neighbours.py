"""Exact similarities, one row at a time, and the sums over nearest neighbours.

A neighbour is one int64 key: smaller is nearer, and ties go to the lower position. One sort or selection
then orders neighbours the same way everywhere. Bits 0-24 hold the position, 25-56 the similarity, and
57-62 the row within a slab.
"""

from typing import Any

import numpy as np

from recsys_core.compute import four, inline, kernel, load4, prefetch, store

PEARSON, COSINE, JACCARD, OVERLAP = range(4)
SLAB_ROWS = 64
POSITION_MASK = 2**25 - 1
_FURTHEST = 2**31 - 1


@inline
def _key(similarity: Any, position: int) -> Any:
    bits = np.int64(np.float32(similarity).view(np.int32))
    return ((_FURTHEST - (bits if bits >= 0 else -(bits & _FURTHEST))) << 25) | position


@inline
def _similarity_in(key: int) -> Any:
    ordered = _FURTHEST - ((key >> 25) & (2**32 - 1))
    size = np.int32(abs(ordered)).view(np.float32)
    return size if ordered >= 0 else -size


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions and similarities in an array of keys."""
    ordered = _FURTHEST - ((keys >> 25) & (2**32 - 1))
    return keys & POSITION_MASK, np.copysign(np.abs(ordered).astype(np.int32).view(np.float32), ordered)


@kernel
def _keep_smallest(keys: np.ndarray, count: int, wanted: int) -> int:
    """Quickselect: move the `wanted` smallest of the first `count` keys to the front."""
    low, high = 0, count
    while low < wanted < high:
        middle = (low + high) >> 1
        pivot, edge = keys[middle], low
        keys[middle] = keys[high - 1]
        for n in range(low, high - 1):
            key = keys[np.uint64(n)]
            keys[np.uint64(n)] = keys[np.uint64(edge)]
            keys[np.uint64(edge)] = key
            edge += key < pivot
        keys[high - 1] = keys[edge]
        keys[edge] = pivot
        low, high = (edge + 1, high) if edge < wanted else (low, edge)
    return wanted if wanted < count else count


@kernel
def compare_row(queries: Any, row: int, reference: Any, rule: Any, scratch: Any) -> int:
    """List the reference rows that share entries with the query row, and their similarities.

    They go to `scratch.found` and `scratch.similarity`; returns how many. `scratch.sums` is left as zeros.
    """
    sums, found, by_column = scratch.sums, scratch.found, reference.by_column
    first, stop = queries.starts[row], queries.starts[row + 1]
    square, visits = np.float32(0), np.int64(0)
    for entry in range(first, stop):
        column, x = queries.columns[entry], queries.values[entry]
        begin, end = np.uint64(by_column.starts[column]), np.uint64(by_column.starts[column + 1])
        square += x * x
        visits += np.int64(end - begin)
        # The four sums are Σxy, Σx², Σy² and the overlap.
        constant, linear, quadratic = four(0, x * x, 0, 1), four(x, 0, 0, 0), four(0, 0, 1, 0)
        for n in range(begin, end):
            other, y = by_column.columns[n], by_column.values[n]
            store(sums, other, 0, load4(sums, other, 0) + (y * (y * quadratic + linear) + constant))
    if rule.among_themselves:
        store(sums, row, 0, four(0, 0, 0, 0))

    count = 0
    if 2 * visits > len(sums):
        for other in range(len(sums)):
            found[np.uint64(count)] = other
            count += sums[other, 3] > 0
    else:  # retracing the visits is quicker than reading every row
        for entry in range(first, stop):
            column = queries.columns[entry]
            for n in range(by_column.starts[column], by_column.starts[column + 1]):
                other = by_column.columns[n]
                found[np.uint64(count)] = other
                count += sums[other, 3] > 0
                sums[other, 3] = -abs(sums[other, 3])

    kept = 0
    for n in range(count):
        other = found[n]
        product, overlap = sums[other, 0], abs(sums[other, 3])
        evidence, divisor = overlap, np.float32(1)
        product = overlap if rule.ignore_values else product
        if rule.measure == PEARSON:
            # One shared rating always correlates perfectly, so it is no evidence.
            evidence, divisor = overlap - np.float32(1), np.sqrt(sums[other, 1] * sums[other, 2])
        elif rule.measure == COSINE:
            divisor = np.sqrt(square * reference.squares[other])
        elif rule.measure == JACCARD:
            divisor = np.float32(stop - first) + reference.counts[other] - overlap
        if rule.shrinkage:
            product, divisor = product * evidence, divisor * (evidence + rule.shrinkage)
        store(sums, other, 0, four(0, 0, 0, 0))
        similarity = product / divisor
        found[np.uint64(kept)], scratch.similarity[np.uint64(kept)] = other, similarity
        kept += (similarity > rule.floor) & (overlap >= rule.min_overlap) & (divisor > 0)
    return kept


@kernel
def list_neighbours(
    rows: np.ndarray,
    queries: Any,
    reference: Any,
    rule: Any,
    scratch: Any,
    most: int,
    starts: np.ndarray,
    keys: np.ndarray,
) -> None:
    """The keys of the `most` nearest neighbours of each row of a slab, unsorted within a row."""
    for place in range(len(rows)):
        count = compare_row(queries, rows[place], reference, rule, scratch)
        own = keys[starts[place] :]
        if rule.floor < 0:  # strangers count as 0, and so come before opposites
            for other in range(len(scratch.sums)):
                own[other] = _key(0, other)
            for n in range(count):
                own[scratch.found[n]] = _key(scratch.similarity[n], scratch.found[n])
            count = len(scratch.sums) - rule.among_themselves
            if rule.among_themselves:
                own[rows[place]] = own[count]
        else:
            for n in range(count):
                own[n] = _key(scratch.similarity[n], scratch.found[n])
        count = _keep_smallest(own, count, most)
        for n in range(count):
            own[n] |= place << 57
        starts[place + 1] = starts[place] + count


@kernel
def sum_neighbours(
    starts: np.ndarray,
    keys: np.ndarray,
    votes: Any,
    most: int,
    damping: float,
    sums: np.ndarray,
    out: np.ndarray,
) -> None:
    """For each row of a slab and each column of `votes`, combine the `most` nearest neighbours that voted.

    The result is their weighted mean, or with a negative `damping` their weighted sum.
    """
    enough, one, none = np.float32(most), np.float32(1), np.float32(0)
    for place in range(len(starts) - 1):
        full = 0  # the columns before this have all the neighbours that they need
        for n in range(starts[place], starts[place + 1]):
            while full < len(sums) and sums[full, 2] >= enough:
                full += 1
            if full == len(sums):
                break
            if n + 2 < len(keys):
                coming = votes.starts[keys[n + 2] & POSITION_MASK]
                for entry in (coming, coming + 16):
                    prefetch(votes.columns, 0, entry)
                    prefetch(votes.values, 0, entry)
            other, similarity = keys[n] & POSITION_MASK, _similarity_in(keys[n])
            constant, linear = four(0, abs(similarity), 1, 0), four(similarity, 0, 0, 0)
            for entry in range(np.uint64(votes.starts[other]), np.uint64(votes.starts[other + 1])):
                column = votes.columns[entry]
                room = enough - sums[column, 2]
                vote = (one if room > one else room) * (votes.values[entry] * linear + constant)
                store(sums, column, 0, load4(sums, column, 0) + vote)
        for column in range(len(sums)):
            weight = one if damping < 0 else sums[column, 1] + np.float32(damping)
            out[place, column] = sums[column, 0] / weight if weight > none else none
            store(sums, column, 0, four(0, 0, 0, 0))


@kernel
def average_pairs(
    rows: np.ndarray,
    columns: np.ndarray,
    queries: Any,
    reference: Any,
    rule: Any,
    scratch: Any,
    voters: Any,
    most: int,
    damping: float,
    nearness: np.ndarray,
    keys: np.ndarray,
    out: np.ndarray,
) -> None:
    """The weighted mean of `sum_neighbours` for chosen cells, sorted by row. `nearness` comes in as zeros."""
    count = 0
    for pair in range(len(rows)):
        row = rows[pair]
        if pair == 0 or row != rows[pair - 1]:
            for n in range(count):
                nearness[scratch.found[n]] = 0
            if pair and rule.among_themselves:
                nearness[rows[pair - 1]] = 0
            count = compare_row(queries, row, reference, rule, scratch)
            for n in range(count):
                nearness[scratch.found[n]] = scratch.similarity[n]
            if rule.among_themselves:
                nearness[row] = -np.inf
        first, candidates = voters.starts[columns[pair]], 0
        for n in range(voters.starts[columns[pair] + 1] - first):
            similarity = nearness[voters.columns[np.uint64(first + n)]]
            keys[np.uint64(candidates)] = _key(similarity, n)
            candidates += similarity > rule.floor
        offset, weight = 0.0, damping
        for n in range(_keep_smallest(keys, candidates, most)):
            similarity = _similarity_in(keys[n])
            offset += similarity * voters.values[first + (keys[n] & POSITION_MASK)]
            weight += abs(similarity)
        out[pair] = offset / weight if weight > 0 else 0.0


@kernel
def pick_voters(
    starts: np.ndarray,
    keys: np.ndarray,
    places: np.ndarray,
    columns: np.ndarray,
    voters: Any,
    entry_of: np.ndarray,
    picked: np.ndarray,
    entries: np.ndarray,
) -> None:
    """For cells given by a place in the slab and a column: the nearest neighbours that voted, and their entries.

    `entry_of` and `entries` come in filled with -1.
    """
    for cell in range(len(places)):
        first, stop = voters.starts[columns[cell]], voters.starts[columns[cell] + 1]
        for entry in range(first, stop):
            entry_of[voters.columns[entry]] = entry
        count = 0
        for n in range(starts[places[cell]], starts[places[cell] + 1]):
            vote = entry_of[keys[n] & POSITION_MASK]
            if vote >= 0:
                picked[cell, count], entries[cell, count] = keys[n], vote
                count += 1
                if count == picked.shape[1]:
                    break
        for entry in range(first, stop):
            entry_of[voters.columns[entry]] = -1
