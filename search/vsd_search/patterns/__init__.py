"""Phrases and CQL patterns: what they mean, and the spans of stored tokens that match them."""
