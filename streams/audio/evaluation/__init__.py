"""How well the pipeline hears, on simulated meetings and on real excerpts."""
