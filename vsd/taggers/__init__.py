"""Vectors to senses, and the files that models are kept in."""
