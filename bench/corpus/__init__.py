"""Matrices of the kinds that applications bring. make_corpus.py writes them."""
