# twist_mux's own format. List it under a scenario's `schemas:` as it is.
twist_mux:
  ros__parameters:
    topics:
      navigation: {topic: nav_vel, timeout: 0.5, priority: 10}
      keyboard: {topic: key_vel, timeout: 0.5, priority: 90}
      joystick: {topic: joy_vel, timeout: 0.5, priority: 100}
    locks:
      pause: {topic: pause_navigation, timeout: 0.0, priority: 100}  # the joystick gets past it
      halt: {topic: halt, timeout: 0.0, priority: 200}
