"""The three models: is it speech, what are the words, and what does the voice sound like."""
