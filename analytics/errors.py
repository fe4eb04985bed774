"""The one exception that is meant for users."""


class CotideError(Exception):
    """A fault the user can mend. Its message is one line that names the cause and the fix."""
