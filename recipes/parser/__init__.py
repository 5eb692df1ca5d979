"""Distils `en_core_web_trf` into the built-in parser."""
