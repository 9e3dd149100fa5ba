"""Reads the YAML that people write, and says on which line it is wrong."""
