"""The pages that the server serves: static files that need no build."""
