# The places that the robot has learned to fear. It is latched, and sent again on a change.

float32[] places    # x, y in the map and strength, for each
