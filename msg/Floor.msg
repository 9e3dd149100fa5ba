# A map, small enough to send whole.

uint32 width        # cells
uint32 height
float64 resolution  # metres a cell
float64 origin_x    # the lower-left corner of the first cell
float64 origin_y
uint8[] cells       # zlib of a byte a cell, row by row from the lowest y: 0 unknown, 1 free, 2 occupied
