#!/usr/bin/env bash
# Runs a command with ROS and Heed in its environment.
source /heed/.ros/setup.bash
exec "$@"
