# Red is nearer, so the robot takes it first. docs/teaching.md teaches it to take blue first.
map: ../maps/flat.yaml
start: [2.6, 2.6, -1.57]
capacity: 2
places:
  home: [2.2, 5.1]
objects:
  red: {at: [1.4, 0.8], known: true}
  blue: {at: [5.4, 2.6], known: true}
tasks:
  - fetch(red)
  - fetch(blue)
time_limit: 180
