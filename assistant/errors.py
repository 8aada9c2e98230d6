"""The error that users are meant to read."""


class InputError(ValueError):
    """Something given to the assistant cannot be used, and nothing was changed.

    `code` is a stable name for programs. The message names the cause for a person.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
