"""Runs scenarios over many seeds and variants, and compares them."""
