class SigncamError(ValueError):
    """A failure that the user can mend. Its message is one plain sentence, shown without a traceback.

    A `hint` says what to type in a terminal, so a page shows the `sentence` alone.
    """

    def __init__(self, sentence: str = "", hint: str = "") -> None:
        super().__init__(f"{sentence} {hint}" if hint else sentence)
        self.sentence = sentence
