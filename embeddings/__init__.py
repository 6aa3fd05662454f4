"""Monolingual vectors, their alignment, and the sources of word similarity."""
