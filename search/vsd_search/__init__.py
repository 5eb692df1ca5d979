"""Counts in, answers out: association measures, neighbours, comparisons and sketches."""
