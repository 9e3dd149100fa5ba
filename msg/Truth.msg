# What really happens in the simulator. It is for scoring: no node of the robot reads it.

builtin_interfaces/Time stamp
Pose pose
float64 distance    # metres driven
uint32 collisions
float64 battery     # 0 to 1
string[] holding
string[] objects    # those on the floor
Pose[] positions    # where each lies
