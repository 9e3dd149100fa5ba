"""Teaching with the joypad, by simulated teachers. See `__main__` for the method."""
