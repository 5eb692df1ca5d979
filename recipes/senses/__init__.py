"""Trains the built-in sense models. `python -m recipes.senses --help` lists the steps."""
