"""Plans paths on a grid and follows them."""
