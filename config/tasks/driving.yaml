schemas:
  goto(place):
    description: Drives to a place, and turns to its yaw if it has one.
    goal: at(place) and facing(place)
    parents: max
    # Here and not on `drive`, or a stuck task would go on urging `avoid_obstacles` for the others.
    inhibitors: {emotion.frustration_at(self): 10}
    steps:
      - drive(place)
      - avoid_obstacles

  drive(place):
    description: Plans a way to a place and follows it.
    behaviour: heed.behaviours.goto.GoTo
    params: {place: $place}
    claims: [forward, turn]
    parents: max
    fails_when: emotion.gives_up(self)
    reason: it has tried for long and made no progress

  patrol(place, ...):
    description: Visits the places once, in order.
    sequence:
      - goto(place)
