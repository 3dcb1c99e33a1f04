from recsys_core.server import STORE  # noqa: F401
