"""saved_choices.json has files that release 0.1.0 misread, with the choices and the fingerprint that it recorded."""

import json
from pathlib import Path

import pytest

from tests.reading.files import load
from tests.reading.orders import with_suggestions

SAVED = json.loads((Path(__file__).parent / "saved_choices.json").read_text("utf-8"))


@pytest.mark.parametrize("trap", SAVED)
def test_saved_choices_read_their_data_as_they_did(trap):
    file, choices, fingerprint = SAVED[trap].values()
    then, now = load(file, **choices), with_suggestions(file)[0].dataset
    assert then.fingerprint == fingerprint != now.fingerprint
    for data in (then, now):
        assert load(file, **json.loads(json.dumps(data.receipt.choices))).fingerprint == data.fingerprint
