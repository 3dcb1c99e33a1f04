"""Items' names and categories, from columns of the same file or from a second one."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.ids import IdMap
from recsys_core.data.reading.cells import Column, as_text, encode, flags, is_among, shortened, tidy
from recsys_core.data.reading.columns.profiles import MOSTLY, Profile, best_named, first_name, profile
from recsys_core.data.reading.columns.roles import ROLE_KEYWORDS
from recsys_core.data.reading.decisions import Decisions, listed
from recsys_core.data.reading.formats.encoding import ENCODINGS
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.identifiers import read_ids

_FLAGS = "(columns of 0 and 1)"
# The last 19 columns of MovieLens 100K's u.item, which has no header.
_MOVIELENS_GENRES = (
    ",Action,Adventure,Animation,Children,Comedy,Crime,Documentary,Drama,Fantasy,Film-Noir,Horror,Musical,"
    "Mystery,Romance,Sci-Fi,Thriller,War,Western"
)
_UNSAID = ("(no genres listed)", "n/a", "#n/a", "null", "nan", "\\n", "?")
# Under these headings a comma separates categories. Elsewhere it may be part of one: "Home, Garden and Tools".
_LISTS, _BETWEEN = re.compile(r"genre|tags|categories", re.I), re.compile(r"'?\s*[,;]\s*'?")
_MOST_COLUMNS, _LONGEST_NAME, _LONGEST_CATEGORIES = 100, 200, 500
_ID_COLUMNS, _ROWS_COMPARED = 6, 50_000


def name_items(
    ids: pa.Array, entries: Entries, columns: list[Profile], names: Table | None, decisions: Decisions
) -> IdMap:
    if names is not None:
        columns = profile(names)[:_MOST_COLUMNS]
        if (encoding := names.decisions.guesses.get("encoding")) and encoding.examples:
            called = ENCODINGS.get(encoding.value, encoding.value)
            decisions.notes.append(f"The file of names was read as {called} text: {listed(encoding.examples)}.")
        owner = _match_ids(ids, columns, decisions, required=names is not entries.table.names)
    elif decisions.guesses["layout"].value != "users_in_rows" and (
        entries.likely_name or _may_name_items(columns, decisions)
    ):
        owner = np.full(len(entries.table), -1, np.int32)
        owner[slice(None) if entries.row is None else entries.row] = _owners(ids, *entries.item)
    else:
        for keyword in ("name", "category") if entries.row is None else ():
            decisions.pick(keyword, None, entries.table.columns, none="None")
        return IdMap(ids.to_numpy(zero_copy_only=False))
    roles = ("names_id",) if names is not None else ROLE_KEYWORDS
    taken = [decisions.guesses[role].value for role in roles if role in decisions.guesses]
    by_name = {column.name: column for column in columns}
    free = [column for column in columns[:_MOST_COLUMNS] if column.name not in taken]
    marks = _flag_columns(free) if names is not None else {}
    name_guess, category_guess = _guess_columns(free, owner, is_names_file=names is not None)
    name = decisions.pick("name", name_guess or (None if names else entries.likely_name), list(by_name), none="None")
    offered = [*by_name, _FLAGS] if marks else list(by_name)
    category = decisions.pick("category", category_guess or (_FLAGS if marks else None), offered, none="None")

    labels = None if name is None else _commonest(by_name[name].column, owner, len(ids), _LONGEST_NAME)
    if category is None:
        categories = None
    else:
        column = _join_flags(marks) if marks and category == _FLAGS else by_name[category].column
        categories = _commonest(column, owner, len(ids), _LONGEST_CATEGORIES)
        if _LISTS.search(category):
            categories = np.array([_BETWEEN.sub("|", cell.strip("[]'")) for cell in categories], object)
    if labels is not None and (unnamed := int((labels == "").sum())):
        decisions.notes.append(f"{unnamed:,} of the {len(ids):,} items have no name and are shown by their id.")
    return IdMap(ids.to_numpy(zero_copy_only=False), labels, categories)


def _may_name_items(columns: list[Profile], decisions: Decisions) -> bool:
    given = any(decisions.given.get(keyword) is not None for keyword in ("name", "category"))
    return given or any(column.roles.keys() & {"name", "category"} for column in columns[:_MOST_COLUMNS])


def _owners(ids: pa.Array, codes: np.ndarray, texts: pa.Array) -> np.ndarray:
    """For each row, the position of its item among the ids, or −1."""
    return pc.index_in(texts, ids).fill_null(-1).to_numpy()[codes]


def _match_ids(ids: pa.Array, columns: list[Profile], decisions: Decisions, required: bool) -> np.ndarray:
    def owners(column: Profile) -> np.ndarray:
        return _owners(ids, *read_ids(column.column))

    # Small numbers match by chance, so a heading that says "item id" counts for more than a few more matches.
    def fit(column: Profile) -> float:
        found = np.unique(owners(column))
        return (found >= 0).sum() * (2 if "item" in column.roles else 1)

    name = decisions.pick("names_id", max(columns[:_ID_COLUMNS], key=fit).name, [column.name for column in columns])
    owner = owners(next(column for column in columns if column.name == name))
    if required and not (owner >= 0).any():
        raise Refusal(
            f"The names file has none of the items, whose ids are such as {listed(ids[:3].to_pylist())}. "
            "Check that the two files belong together, or choose its id column.",
            "names_id",
        )
    return owner


def _guess_columns(free: list[Profile], owner: np.ndarray, is_names_file: bool) -> tuple[str | None, str | None]:
    names = [column for column in free if "name" in column.roles and not column.is_empty]
    categories = best_named([column for column in free if "category" in column.roles], "category")
    if not is_names_file:
        # Beside a rating, "title" may be the review's and "name" the reviewer's.
        names = [column for column in names if _follows_item(column.column, owner)]
        return first_name(best_named(names, "name")), first_name(categories)
    words = [
        column
        for column in free
        if not (column.is_sparse or column.is_numeric or column.is_date or column.share(r"https?://.*") > 0.5)
    ]
    names = best_named(names, "name") or [column for column in words if column not in categories][:1]
    unheaded = [column for column in words if column not in names and not column.heading]
    return first_name(names), first_name(categories or unheaded)


def _follows_item(column: Column, owner: np.ndarray) -> bool:
    """Whether rows of one item mostly agree on this column."""
    codes, owner = encode(shortened(column[:_ROWS_COMPARED], _LONGEST_NAME))[0], owner[:_ROWS_COMPARED]
    order = np.argsort(owner, kind="stable")
    same_item = (np.diff(owner[order]) == 0) & (owner[order][1:] >= 0)
    return not same_item.any() or (np.diff(codes[order])[same_item] == 0).mean() > MOSTLY


def _commonest(column: Column, owner: np.ndarray, items: int, longest: int) -> np.ndarray:
    """Each item's most frequent text. A tie goes to the alphabet, so that row order does not matter."""
    codes, distinct = encode(shortened(column, longest))
    texts = tidy(as_text(distinct))
    usable = (owner >= 0) & ~is_among(texts, ("", *_UNSAID))[codes]
    keys, counts = np.unique(owner[usable].astype(np.int64) * len(texts) + codes[usable], return_counts=True)
    item, code = np.divmod(keys, len(texts))
    order = np.lexsort((pc.rank(texts, sort_keys="ascending").to_numpy()[code], -counts, item))
    best = order[np.unique(item[order], return_index=True)[1]]
    found = np.full(items, "", object)
    found[item[best]] = texts.take(code[best]).to_numpy(zero_copy_only=False)
    return found


def _flag_columns(free: list[Profile]) -> dict[str, Profile]:
    marks = [column for column in free if column.share("[01]") == 1]
    genres = _MOVIELENS_GENRES.split(",")
    if len(marks) == len(genres) and not any(column.heading for column in marks):
        return dict(zip(genres[1:], marks[1:], strict=True))
    return {column.heading: column for column in marks if column.heading} if len(marks) > 2 else {}


def _join_flags(marks: dict[str, Profile]) -> pa.Array:
    chosen = np.column_stack([flags(pc.equal(as_text(column.column), "1")) for column in marks.values()])
    categories = np.array(list(marks))
    return pa.array(["|".join(categories[row]) for row in chosen], pa.string())
