# A Logitech F710 in mode D, or a PlayStation pad whose cross is button 1, through joy_node.
forward: 1
turn: 0
teach: 4
drive: 5
stop: 2
keep: 3
forget: 8
