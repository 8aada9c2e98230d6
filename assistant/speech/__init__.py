"""From utterances to words and dialogue acts."""
