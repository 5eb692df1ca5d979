"""What goes with a word: measures, neighbours, sketches, comparisons and similarity."""
