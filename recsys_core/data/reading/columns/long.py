"""A table with one row for each rating or click, as entries."""

import numpy as np

from recsys_core.data.reading.columns.casting import Casting
from recsys_core.data.reading.columns.lists import one_item_a_row
from recsys_core.data.reading.columns.misfits import refuse_one_history
from recsys_core.data.reading.columns.profiles import Profile
from recsys_core.data.reading.columns.roles import ID_KEYWORDS, ROLE_KEYWORDS, ROLES
from recsys_core.data.reading.decisions import Decisions, Option, as_options, listed, look_up
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.rows.orders import read_orders
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.identifiers import read_ids


def long_entries(table: Table, columns: list[Profile], decisions: Decisions) -> Entries:
    if len(columns) < 2:
        raise Refusal(
            f"Only one column was found, starting with {listed(columns[0].sample[:2].to_pylist())}. "
            "The file needs a user and an item in each row. If it has them, choose its separator.",
            "separator",
        )
    casting = Casting(columns, decisions)
    found = _decide_roles(table, casting, decisions)
    for role in ID_KEYWORDS:
        if role not in found:
            cause = f"No column seems to hold the {role}. The file has {listed(table.columns, 12)}."
            raise Refusal(f"{cause} If one of them does, choose it.", role)
    if found["user"] is found["item"]:
        raise Refusal(f"The column “{found['user'].name}” cannot be both the user and the item.", *ID_KEYWORDS)
    table, lists = one_item_a_row(table, found["item"], decisions)
    cells = {role: table.cells[column.name] for role, column in found.items()}
    order = read_orders(cells, decisions)
    user, item = (read_ids(cells[role], table.verbatim) for role in ID_KEYWORDS)
    value, name = found.get("value"), casting.item_name
    return Entries(
        table,
        user,
        item,
        cells.get("value"),
        value.roles if value else {},
        cells=cells,
        order=order if order is not None or lists is None else lists.astype(np.int32),
        value_unexplained=bool(
            value and value.heading.strip("0123456789") and not value.roles and not casting.headed_ids
        ),
        likely_name=name.name if name else None,
    )


def _decide_roles(table: Table, casting: Casting, decisions: Decisions) -> dict[str, Profile]:
    # The item comes first, since an answer about it often settles the rest.
    for role in sorted(ROLES, key=lambda role: role.keyword != "item"):
        column = casting.found.get(role.keyword)
        question = "" if table.verbatim else casting.questions.get(role.keyword, "")
        answers = [Option(c.name, c.with_examples()) for c in casting.plausible(role.keyword)] if question else []
        none = "" if role.required else "None"
        decisions.pick(role.keyword, column.name if column else None, table.columns, question, none, answers)
    decisions.guesses |= {keyword: decisions.guesses.pop(keyword) for keyword in ROLE_KEYWORDS}
    if "other_statuses" in decisions.given:
        wanted = decisions.given["other_statuses"]
        decisions.given["other_statuses"] = [look_up("other_statuses", one, table.columns) for one in wanted]
    if casting.other_statuses or "other_statuses" in decisions.given:
        others = [column.name for column in casting.other_statuses]
        decisions.decide("other_statuses", others, as_options(table.columns))
    if not table.verbatim:
        refuse_one_history(casting, decisions)
    return {role: column for role, column in casting.found.items() if column}
