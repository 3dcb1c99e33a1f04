"""Installs the peers under .bench/, runs them there and scores what they return with Tastemap's measures."""

import json
import os
import subprocess
import tempfile
import venv
from pathlib import Path
from typing import Any

import numpy as np

import recsys_core as rc
from benchmarks.inputs import Halves
from recsys_core.algorithms.bpr import Bpr
from recsys_core.evaluation.metrics import RatingErrors
from recsys_core.models.biases import Biases
from recsys_core.models.factor_model import FactorModel

ROOT = Path(__file__).parent.parent
# LensKit needs PyTorch and an older pandas, so it lives apart, as irspack does.
REQUIREMENTS = {
    "classic": ["scikit-surprise==1.1.5", "implicit==0.7.3", "cornac==3.0.1"],
    "lenskit": ["lenskit==2025.8.1", "torch==2.13.0", "pandas<3"],
    "irspack": ["irspack==0.5.2", "optuna"],
}


def python_for(peer: str) -> Path:
    name = peer if peer in REQUIREMENTS else "classic"
    folder, wanted = ROOT / ".bench" / name, " ".join(REQUIREMENTS[name])
    python, stamp = folder / "bin" / "python", folder / "installed.txt"
    if not stamp.exists() or stamp.read_text() != wanted:
        venv.create(folder, with_pip=True, symlinks=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *REQUIREMENTS[name]], check=True)
        stamp.write_text(wanted)
    return python


def run_peer(
    peer: str, work: str, halves: Halves, settings: dict[str, Any], threads: int = 1, repeats: int = 0
) -> tuple[float, dict[str, float]]:
    """The seconds that the work took, and the measures of its result on the held-out rows."""
    outcome = peer_outcome(peer, work, halves, settings, threads, repeats)
    return float(outcome["seconds"]), score(outcome, halves)


def peer_outcome(
    peer: str, work: str, halves: Halves, settings: dict[str, Any], threads: int, repeats: int = 0
) -> dict[str, np.ndarray]:
    train, held = halves
    # implicit asks for a serial BLAS, and the others are no quicker with more.
    limits = {"OPENBLAS_NUM_THREADS": "1", "LK_NUM_BACKEND_THREADS": "1"}
    limits |= dict.fromkeys(["OMP_NUM_THREADS", "LK_NUM_THREADS"], str(threads))
    with tempfile.TemporaryDirectory() as folder:
        given, returned = f"{folder}/input.npz", f"{folder}/output.npz"
        rows = {"user": train.user, "item": train.item, "value": train.value}
        columns: dict[str, Any] = rows | {"shape": train.shape, "held_user": held.user, "held_item": held.item}
        np.savez(given, **columns)
        request = {"piece": f"{peer}_{work}", "settings": settings, "threads": threads, "repeats": repeats}
        argument = json.dumps(request | {"input": given, "output": returned})
        command = [str(python_for(peer)), "-W", "ignore", "-m", "benchmarks.peer_worker", argument]
        subprocess.run(command, check=True, cwd=ROOT, env=os.environ | limits, stdout=subprocess.DEVNULL)
        with np.load(returned) as outcome:
            return dict(outcome)


def score(outcome: dict[str, np.ndarray], halves: Halves) -> dict[str, float]:
    train, held = halves
    if "predicted" not in outcome:
        biases = Biases.flat(train, item=outcome.get("bias"))
        return rc.evaluate(
            FactorModel(algorithm=Bpr(), train=train, w=outcome["w"], h=outcome["h"], biases=biases), held, liked=None
        )
    # Where a peer has no answer it gets the same fallback as Tastemap.
    baseline = rc.fit("baseline", train)
    fallback = baseline.score_pairs(held.user, held.item)
    predicted = np.where(np.isnan(outcome["predicted"]), fallback, outcome["predicted"])
    return RatingErrors(held.user, held.value, baseline.clipped(predicted)).summary()
