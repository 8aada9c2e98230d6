"""The fixed sizes of the method, and the most that one meeting accepts."""

WINDOW_ACTS = 20
LAGS = (1, 2, 3, 4, 5)

# Quiet is under this part of an equal share, over so many windows.
QUIET_SHARE = 0.25
QUIET_WINDOWS = 3

MAX_TEXT_CHARS = 100_000  # about two hours of one person's speech
MAX_UTTERANCE_ACTS = 2_000  # as many as those two hours hold
MAX_NAME_CHARS = 200
MAX_ID_CHARS = 200
MAX_SPEAKERS = 500  # who have spoken
MAX_LISTENERS = 5_000  # who are there at once and have not spoken
MAX_LABELS = 100_000  # names and aliases of all who ever came
MAX_SECONDS = 1e10  # admits Unix times, and keeps sums and squares of times finite
