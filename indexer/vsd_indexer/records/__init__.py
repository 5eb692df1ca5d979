"""Parses to records: which verb takes which noun, in which relation."""
