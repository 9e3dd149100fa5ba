# A site of which nothing is known. With no task, the robot stands still.
version: 1
