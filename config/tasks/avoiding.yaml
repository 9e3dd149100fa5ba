schemas:
  avoid_obstacles:
    description: Slows down and gives a wide berth to whatever closes in, or is feared.
    behaviour: heed.behaviours.avoid.AvoidObstacles
    claims: [forward, turn]
    parents: max
    background: true
    # However strong it is taught to be, setting off, arriving and getting unstuck stay the driver's.
    when: making_way or obstacle_nearness > 0.4
    stimuli: {obstacle_nearness: 1.0, emotion.fear: 2.0}
    inhibitors: {clear_way: 1.0}  # so it loses to a step of equal weight until something presses
