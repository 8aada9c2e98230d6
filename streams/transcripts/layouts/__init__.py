"""Transcripts that are lines of text.

Caption files are read by `captions.py`. All others are read by `text.py`, in these steps:

1. `markdown.py` takes off the markup.
2. `notes.py` and `footer.py` set aside what is not speech.
3. `rewrites.py` and `bare_names.py` turn rarer layouts into one of the two usual ones.
4. `headed.py` reads turns under a name and a time, or else `prefixed.py` reads `Name: text`.
5. `turns.py` times the turns, and `metadata.py` finds the title, the date and the attendees.

`labels.py` and `names.py` decide for all of them what is a speaker's name.
"""
