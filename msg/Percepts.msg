# The robot's state, with the sweep and the view if there are new ones.

builtin_interfaces/Time stamp
Pose pose           # the body in the map; in the odometry frame if nothing localises the robot
Pose odometry
float64 forward     # m/s
float64 turn        # rad/s
float64 battery     # 0 to 1; NaN if the robot does not report it
string[] hazards    # backup_limit, bump, cliff, stall, wheel_drop
Sweep[<=1] sweep
View[<=1] view
