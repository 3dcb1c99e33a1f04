"""What all visitors share: the job queue, the memory budget and the runs of the samples."""

from recsys_core.server import sample_runs
from recsys_core.server.jobs import AHEAD, QUEUE, Job, Stopped
from recsys_core.server.reservation import Reservation
from recsys_core.server.store import STORE, Cause, Loss
from recsys_core.server.warming import start_first_run, warm_up
from recsys_core.server.weighing import footprint

__all__ = [
    "AHEAD",
    "QUEUE",
    "STORE",
    "Cause",
    "Job",
    "Loss",
    "Reservation",
    "Stopped",
    "footprint",
    "sample_runs",
    "start_first_run",
    "warm_up",
]
