# The robot has the flat's map, but nobody tells it where the red object is, or what is in its way.
map: ../maps/flat.yaml
robot: waffle_pi
start: [1.0, 0.9, 0.0]
places:
  home: [1.0, 0.9]
  kitchen: [2.2, 5.1]
  hall: [4.9, 3.4]
  study: [7.3, 1.6]
  bedroom: [6.45, 5.3]
objects:
  red: {at: [8.2, 3.7], colour: red}
  blue: {at: [1.2, 5.4], colour: blue}
obstacles:
  - {at: [2.5, 1.8], radius: 0.2}
  - {at: [7.1, 4.35], radius: 0.15}
walkers:
  - {path: [[5.3, 0.6], [5.3, 4.8]], speed: 0.4, radius: 0.18}
tasks:
  - fetch(red)
time_limit: 480
