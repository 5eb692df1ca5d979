"""The places where something occurs: patterns, their hits, examples and distributions."""
