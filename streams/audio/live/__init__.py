"""Listening on a server: streams, the meetings that they feed, and the recogniser behind them."""
