"""Who may do what: tokens, the checks on each request, and what a participant sees."""
