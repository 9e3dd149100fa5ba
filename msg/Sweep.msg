# One turn of the lidar, cleaned. Points are x0, y0, x1, y1, ... in the body's frame, in metres.

Pose pose           # the body in the map when the scan was taken
float64 origin_x    # the lidar in the body's frame
float64 origin_y
float32[] hits      # returns that can be trusted
float32[] misses    # for beams that met nothing, the furthest point known to be free
