"""The one error that users are meant to see."""


class InputError(ValueError):
    """A file, table or setting cannot be used. The message names the cause and the fix."""
