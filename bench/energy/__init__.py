"""Charging by prediction against the best single charge threshold."""
