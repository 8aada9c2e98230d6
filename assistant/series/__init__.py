"""Meetings that recur: what is usual for them, what has changed, and who is who across them."""
