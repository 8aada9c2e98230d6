"""Meetings at work: from accepted messages to stored events, on one server or several."""
