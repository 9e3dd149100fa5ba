# One camera image, searched.

Pose pose           # the camera in the map when the image was taken
float64 fov         # radians across the image
float64 near        # metres; nearer objects are out of the picture
Values reach        # for each detector that ran, the distance up to which it is reliable
Sighting[] sightings
