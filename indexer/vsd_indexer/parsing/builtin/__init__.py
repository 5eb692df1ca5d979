"""The English parser that ships, which `recipes/parser` distils from `en_core_web_trf`.

`lexicon` tokenises and embeds each distinct word once, `network` reads the words in context, `trees` picks their heads
and labels, and `parser` joins the three. Every product is of whole numbers, so no parse depends on its batch.
"""
