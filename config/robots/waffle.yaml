# TurtleBot3 Waffle. The lidar's limits hold for the LDS-01, -02 and -03 alike.
radius: 0.22
max_forward: 0.26
max_reverse: 0.26
max_turn: 1.82
acceleration: 1.0
turn_acceleration: 3.2
battery_full: 100
lidar: {x: -0.064, range_min: 0.12, range_max: 3.5, rate: 10, beams: 360, no_return: inf}
# Images of any size are read; this one, a third of the camera's 1920x1080, is the simulator's.
camera: {x: 0.069, y: -0.047, z: 0.117, fov: 1.03, width: 640, height: 360, rate: 15}
