"""The races that run in Python. scripts/bench starts them."""
