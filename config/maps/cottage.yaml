# A small flat of 5.2 m by 4 m: living room, kitchen and bedroom.
image: cottage.png
resolution: 0.05
origin: [-0.1, -0.1, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
