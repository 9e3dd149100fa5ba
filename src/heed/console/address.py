"""Where the console listens unless it is told otherwise."""

HOST = "127.0.0.1"
PORT = 8642
