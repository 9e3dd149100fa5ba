# Any pad, through joy's game_controller_node.
forward: 1
turn: 0
teach: 9
drive: 10
stop: 1
keep: 3
forget: 4
