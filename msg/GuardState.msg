# What the guard sent to the wheels, and why.

builtin_interfaces/Time stamp
float64 forward     # m/s
float64 turn        # rad/s
string reason       # empty if the command passed, or was only ramped
bool stopped        # whether the emergency stop is engaged
bool overridden     # whether a joypad has the wheels
