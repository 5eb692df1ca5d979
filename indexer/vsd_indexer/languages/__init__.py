"""What is particular to a language: its words and tags, its inflections, and where its sentences end."""
