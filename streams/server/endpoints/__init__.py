"""What each address does. `routes.py` lists them, and who may call each."""
