# A TurtleBot 4's dock and buttons. Docked, it turns its lidar off, so it has to undock by itself.
signals:
  docked: {topic: dock_status, field: is_docked}
  dock_visible: {topic: dock_status, field: dock_visible}
  button_1: {topic: interface_buttons, field: button_1.is_pressed, hold: 0.5}
  button_2: {topic: interface_buttons, field: button_2.is_pressed, hold: 0.5}

schemas:
  # It has no goal: `docked` falls as the contacts part, long before the base has turned round.
  undock:
    description: Let the base back off its dock and turn round.
    action: {name: undock, type: irobot_create_msgs/action/Undock}
    velocity: self
    claims: [forward, turn]
    timeout: 60

  dock:
    description: Let the base find a dock that is close by, and drive onto it.
    goal: docked
    action: {name: dock, type: irobot_create_msgs/action/Dock}
    velocity: self
    claims: [forward, turn]
    timeout: 120

  park:
    description: Drive to the place `dock`, which is marked half a metre in front of it, and dock.
    goal: docked
    sequence:
      - goto(dock)
      - {task: dock, retries: 2}

standing:
  - task: undock
    when: >-
      docked and not running(park)
      and (running(drive) or running(approach) or running(search) or running(look_around))
    weight: 1000
    cooldown: 5
