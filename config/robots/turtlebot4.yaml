# TurtleBot 4, with its safety features on. The zero of its RPLIDAR A1 points to the left.
radius: 0.175
max_forward: 0.31
max_reverse: 0.31
max_turn: 1.9
acceleration: 0.9
turn_acceleration: 3.2    # as in its Nav2 configuration; the base allows 7.7
battery_full: 1
hazards: hazard_detection
light_ring: cmd_lightring
lidar: {x: -0.04, yaw: 1.5708, range_min: 0.164, range_max: 12, rate: 7.5, beams: 720, no_return: inf}
# The lens is the simulated one's. The real one sends a square crop, and its camera_info.
camera:
  {topic: oakd/rgb/preview/image_raw, x: -0.06, z: 0.244, fov: 1.25, width: 320, height: 240, rate: 15}
