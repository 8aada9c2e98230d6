"""The experiments: corpora, examples, baselines and scores."""
