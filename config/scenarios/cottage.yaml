# What gazebo.launch.xml builds by default. It has no task, so the robot waits for one.
map: ../maps/cottage.yaml
robot: waffle_pi
start: [0.9, 0.9, 0.0]
places:
  home: [0.9, 0.9]
  kitchen: [4.0, 1.3]
  bedroom: [4.2, 3.1]
dock: [0.45, 1.7]
objects:
  red: {at: [4.8, 3.3], colour: red}
  blue: {at: [1.1, 3.2], colour: blue}
obstacles:
  - {at: [1.9, 2.6], radius: 0.15}
