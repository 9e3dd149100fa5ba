# An object that the camera saw.

string detector     # a colour, such as "red", or a marker, such as "marker 7"
float64 x           # its centre, in the map
float64 y
float64 error       # how far off that may be, in metres
