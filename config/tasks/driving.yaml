schemas:
  goto(place):
    description: Drives to a place, and turns to its yaw if it has one.
    goal: at(place) and facing(place)
    parents: max
    steps:
      - drive(place)
      - avoid_obstacles

  drive(place):
    description: Plans a way to a place and follows it.
    behaviour: heed.behaviours.goto.GoTo
    params: {place: $place}
    claims: [forward, turn]
    parents: max

  avoid_obstacles:
    description: Slows down and gives a wide berth to whatever closes in.
    behaviour: heed.behaviours.avoid.AvoidObstacles
    claims: [forward, turn]
    parents: max
    background: true
    # However strong it is taught to be, setting off, arriving and getting unstuck stay the driver's.
    when: making_way or obstacle_nearness > 0.4
    stimuli: {obstacle_nearness: 1.0}
    inhibitors: {clear_way: 1.0}  # so it loses to a step of equal weight until something presses

  patrol(place, ...):
    description: Visits the places once, in order.
    sequence:
      - goto(place)
