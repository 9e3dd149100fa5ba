# What the executive has in hand and believes of the world, for people to look at.

TaskState[] tasks   # the latest that ended, then the running ones
bool paused         # whether everything is
float32[] route     # x, y, x, y, ... in the map: what is left of it
string[] objects    # those whose place is known
float32[] positions # x and y of each of them
string[] holding
