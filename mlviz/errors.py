"""The one error that users are meant to read."""


class InputError(ValueError):
    """A table, setting or link that cannot be used. A page shows the message as it is."""
