"""What each address does, and who may call it. `routes.py` gathers them."""
