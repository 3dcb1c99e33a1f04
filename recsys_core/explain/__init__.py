"""What a model has learnt, in forms that a person can read: maps, windows and reasons."""

from recsys_core.explain.arithmetic import Arithmetic
from recsys_core.explain.baskets import FEWEST_ORDERS, Baskets, baskets_of, together
from recsys_core.explain.grounds import short_reasons
from recsys_core.explain.people import (
    example_user,
    hidden_items,
    history,
    likes,
    list_of,
    most_active,
    named,
    person,
    prospects,
    typical_users,
)
from recsys_core.explain.places import map_of, taste_map
from recsys_core.explain.reasons import Reason, outranks, why, why_cell
from recsys_core.explain.space import (
    MAPPED_ITEMS,
    NAMED_ITEMS,
    NAMED_USERS,
    Plane,
    axis_ends,
    factor_plane,
    principal_plane,
    similar_items,
    similar_users,
)
from recsys_core.explain.user_groups import (
    Group,
    can_be_grouped,
    firmness,
    group_members,
    grouping_cost,
    groups,
    groups_of,
)
from recsys_core.explain.variety import varied
from recsys_core.explain.windows import Window, cross_section, filled_up, window

__all__ = [
    "FEWEST_ORDERS",
    "MAPPED_ITEMS",
    "NAMED_ITEMS",
    "NAMED_USERS",
    "Arithmetic",
    "Baskets",
    "Group",
    "Plane",
    "Reason",
    "Window",
    "axis_ends",
    "baskets_of",
    "can_be_grouped",
    "cross_section",
    "example_user",
    "factor_plane",
    "filled_up",
    "firmness",
    "group_members",
    "grouping_cost",
    "groups",
    "groups_of",
    "hidden_items",
    "history",
    "likes",
    "list_of",
    "map_of",
    "most_active",
    "named",
    "outranks",
    "person",
    "principal_plane",
    "prospects",
    "short_reasons",
    "similar_items",
    "similar_users",
    "taste_map",
    "together",
    "typical_users",
    "varied",
    "why",
    "why_cell",
    "window",
]
