# TurtleBot 4, with its safety features on. The zero of its RPLIDAR A1 points to the left.
radius: 0.175
max_forward: 0.31
max_reverse: 0.31
max_turn: 1.9
acceleration: 0.9
turn_acceleration: 3.2
battery_full: 1
lidar: {x: -0.04, yaw: 1.5708, range_min: 0.164, range_max: 12, rate: 7.5, beams: 720, no_return: inf}
camera: {x: -0.06, z: 0.244, fov: 1.25, width: 320, height: 240, rate: 15}
