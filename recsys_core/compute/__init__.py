"""What the kernels are built from: compilation, vector lanes, random numbers and threads."""

from recsys_core.compute.draws import new_counter, random_below
from recsys_core.compute.jit import inline, kernel
from recsys_core.compute.lanes import LANES, any_above, four, load, load4, pad, padded, prefetch, store, total, zero
from recsys_core.compute.threads import Supervisor, checkpoint, run_tasks, serial_blas, spans, supervised, thread_limit

__all__ = [
    "LANES",
    "Supervisor",
    "any_above",
    "checkpoint",
    "four",
    "inline",
    "kernel",
    "load",
    "load4",
    "new_counter",
    "pad",
    "padded",
    "prefetch",
    "random_below",
    "run_tasks",
    "serial_blas",
    "spans",
    "store",
    "supervised",
    "thread_limit",
    "total",
    "zero",
]
