"""Imports: an uploaded file waits on disk, and a job turns it into meetings."""
