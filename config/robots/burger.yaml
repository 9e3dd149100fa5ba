# TurtleBot3 Burger, which has no camera. The lidar's limits hold for the LDS-01, -02 and -03 alike.
radius: 0.105
max_forward: 0.22
max_reverse: 0.22
max_turn: 2.84
acceleration: 1.0
turn_acceleration: 3.2
battery_full: 100
lidar: {x: -0.032, range_min: 0.12, range_max: 3.5, rate: 5, beams: 360, no_return: zero}
