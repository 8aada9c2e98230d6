"""JSON from speech recognisers and meeting tools."""
