"""Runs every stage again on recorded sensors."""
