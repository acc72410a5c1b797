"""Reading errors to which an interface can offer a specific fix."""

from core.errors import InputError


class MalformedLineError(InputError):
    """A line of delimited text has the wrong cell count or an unclosed quote. `skip_bad_lines` skips it."""
