# An Xbox pad on USB, or a Logitech F710 in mode X, through joy_node.
forward: 1
turn: 0
teach: 4
drive: 5
stop: 1
keep: 3
forget: 6
