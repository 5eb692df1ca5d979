"""What a word means in a corpus: its stored uses, tagged on demand, and what is made of them."""
