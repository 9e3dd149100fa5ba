schemas:
  cross(place):
    description: Get to a place on the commands of two outside controllers.
    goal: at(place)
    steps:
      - {task: brisk, weight: 1.5}
      - careful
  brisk: {velocity: brisk_vel, claims: [forward, turn]}
  careful: {velocity: careful_vel, claims: [forward, turn], stimuli: {clutter: 0.2}}
