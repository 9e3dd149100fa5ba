"""Turns a simulated run into a GIF of the map, the camera and working memory."""
