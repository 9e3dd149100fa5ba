# A PS4 or PS5 pad, or a TurtleBot 4's, through joy_node or joy_linux.
forward: 1
turn: 0
teach: 4
drive: 5
stop: 1
keep: 2
forget: 8
