from recsys_core.workspace import FILTERS, NAME_KEYWORDS, File, Request, without  # noqa: F401
