"""Learns the executive's weights from a person who takes the joypad."""
