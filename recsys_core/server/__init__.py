"""What all visitors share: the job queue, the memory budget and the runs of the samples."""

from recsys_core.server import sample_runs
from recsys_core.server.allocator import keep_heap_small, return_memory
from recsys_core.server.jobs import QUEUE, Job, Stopped
from recsys_core.server.warming import warm_up
from recsys_core.server.weighing import footprint

__all__ = ["QUEUE", "Job", "Stopped", "footprint", "keep_heap_small", "return_memory", "sample_runs", "warm_up"]
