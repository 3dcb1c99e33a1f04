from recsys_core.workspace import Outcome, reading_cost  # noqa: F401
