"""Transcripts that are rows under headings: CSV, TSV, workbooks, and lists of JSON objects."""
