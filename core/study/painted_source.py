"""The painted points as a study's input table."""

from hashlib import sha256

from core.playground.painting import Painting
from core.setup import Setup
from core.setup.playground import PAGE, PAINTED_KEY, START, get_painting
from core.study.preconditions import RecoverableInputError
from core.study.source import Source

PAINTED_TITLE = "Painted points"


def check_has_points(setup: Setup, page: str) -> None:
    """Raise a RecoverableInputError if `page` would analyse the painted table of `setup`, and it is empty."""
    if (
        setup.dataset == PAINTED_KEY
        and page not in (PAGE, "home", "lessons")
        and not get_painting(setup).code
    ):
        fixes = {"Use a ready-made shape": setup.with_setting(START, None)}
        raise RecoverableInputError("There are no painted points. Paint some in the Playground.", fixes)


def create_painted_source(painting: Painting) -> Source:
    """Return the table of `painting`. Equal paintings have the same fingerprint."""
    fingerprint = sha256(ascii(painting).encode()).hexdigest()
    return Source(PAINTED_TITLE, painting.to_table(), painting.plane.target, {}, fingerprint)
