"""Turns raw readings into stamped observations. Keeps no state about the world."""
