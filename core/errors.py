class SigncamError(ValueError):
    """A failure that the user can mend. Its message is one plain sentence, shown without a traceback."""
