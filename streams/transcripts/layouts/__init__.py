"""Transcripts that are lines of text: captions, headed turns, and `Name: text`."""
