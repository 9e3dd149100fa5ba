"""How people and other nodes steer a running executive, and how it outlasts a restart."""
