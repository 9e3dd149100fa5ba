# Nav2 does the driving for every `goto`. docs/integration.md gives the remaps.
schemas:
  navigate(place):
    description: Let Nav2 drive to a place. Its velocity is passed on while this wins.
    action: {name: navigate_to_pose, type: nav2_msgs/action/NavigateToPose, goal: {pose: $place}}
    velocity: cmd_vel_nav
    like: heed.goto(place)
    claims: [forward, turn]

  goto(place):
    description: Nav2 stops 0.25 m short by default, so Heed drives whatever is left.
    goal: at(place) and facing(place)
    parents: max
    sequence:
      - navigate(place)
      - heed.goto(place)
