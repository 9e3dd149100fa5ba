"""The executables of `heed_ros`, a module each."""
