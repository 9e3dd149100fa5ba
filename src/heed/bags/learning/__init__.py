"""Teaches from what a bag holds."""
