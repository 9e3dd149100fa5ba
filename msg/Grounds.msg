# What a cycle's activation and contention consumed, apart from its signals and its keyframe.
# Nodes are given by their place among the keyframe's parts.

uint8[] gates              # by edge: 0 free, 1 finished, 2 out of turn, 3 paused, 4 queued,
                           # 5 failed over to its `else`, 6 an `else` that is not needed
uint32[] spent             # the nodes whose work has finished, though their goals do not hold yet
uint32[] incumbents        # the last cycle's holders
float64 margin             # by which a rival has to pass a holder
float64 persistent_margin  # the margin as persistence has widened it
string[] withheld          # the resources that wait for a cancel to be confirmed
