"""Which links hold the painted points."""

from core.playground.painting import MAX_LINK_POINTS
from core.setup import Setup, playground
from core.setup.page_settings import COMPARE_DATASETS
from core.setup.playground import (
    PAINTED_KEY,
    POINTS,
    START,
    get_stored_painting,
    uses_stored_painting,
    with_stored_painting,
)


def are_points_unlinkable(setup: Setup) -> bool:
    """Return whether the painted table of `setup` consists of stored points that no link may hold."""
    return uses_stored_painting(setup) and not get_stored_painting(setup).fits_in_link


def limit_points_in_link(setup: Setup, page: str) -> tuple[Setup, str]:
    """Return `setup` without the stored points, unless `page` uses them and a link may hold them.

    The second result is a warning, which is empty unless points that `page` uses were removed.
    """
    if not setup.has_setting(POINTS):
        return setup, ""
    painting, start = get_stored_painting(setup), setup.get_setting(START)
    keys = {setup.dataset, setup.test_table, *(setup.get_setting(COMPARE_DATASETS) or ())}
    is_used = (start == PAINTED_KEY and page == playground.PAGE) or (
        uses_stored_painting(setup) and PAINTED_KEY in keys
    )
    if is_used and painting.fits_in_link:
        return setup, ""
    setup = with_stored_painting(setup, None)
    if start == PAINTED_KEY:
        setup = setup.with_setting(START, None)
    if not is_used:
        return setup, ""
    if painting.plane.is_private:
        return setup, "Points from your own data cannot travel in a link."
    return (
        setup,
        f"A link holds up to {MAX_LINK_POINTS} painted points, and there are {painting.point_count:,}.",
    )


def retain_stored_points(opened: Setup, current: Setup) -> Setup:
    """Return the `opened` link or file with the stored points of `current`, unless it has its own."""
    if opened.has_setting(POINTS) or not current.has_setting(POINTS):
        return opened
    return with_stored_painting(opened, get_stored_painting(current))
