# A pose in the plane: metres and radians.

float64 x
float64 y
float64 yaw
