# A person's command. From the first that is held until one that is not, the guard obeys no other.

bool held
float64 forward     # m/s
float64 turn        # rad/s
