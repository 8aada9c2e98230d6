"""The most that one file may hold. Anything larger is refused at once."""

MAX_FILE_BYTES = 100_000_000  # a working day of word-level JSON is about 30 MB
MAX_UNPACKED_BYTES = 300_000_000  # the XML inside a .docx or .xlsx
MAX_LINES = 2_000_000  # except in a JSON document, which may have a line for each value
MAX_LINE_BYTES = 2_000_000  # one JSONL message on a stream
MAX_NESTING = 100  # levels of XML
MAX_CELLS = 20_000_000  # from a sheet's first cell to its last, empty ones included
HEAD_CHARS = 100_000  # not a limit: how much of a text is looked at to recognise its format
