"""The error that users can cause and mend."""


class UserError(Exception):
    """One sentence that says what is wrong, where, and what to do. The command prints it and exits 2."""
