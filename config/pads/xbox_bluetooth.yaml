# An Xbox Series pad on Bluetooth, through joy_node.
forward: 1
turn: 0
teach: 6
drive: 7
stop: 1
keep: 4
forget: 10
