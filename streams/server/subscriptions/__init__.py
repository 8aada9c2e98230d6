"""Pushing events and states to those who follow a meeting."""
