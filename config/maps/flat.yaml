# A furnished flat of 9 m by 6.6 m: living room, kitchen, hall, bathroom, study and bedroom.
image: flat.png
resolution: 0.05
origin: [-0.2, -0.2, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
