"""Documents to clean paragraphs, with a way back to the offsets as typed."""
