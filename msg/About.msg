# What a run was made with, so that its bag stands alone. It is latched, and sent again on a change.

uint32 format       # of Heed's messages and what they mean; see docs/recording.md
string version      # Heed's
int64[<=1] seed     # the simulator's; a real robot has none
string settings     # a JSON object: every stage's settings, by stage
string robot        # a JSON object: the robot's profile
string[] names      # the file names of the scenario, and then of its task files
string[] texts      # what each of them holds
Floor[<=1] map
Floor[<=1] keepout
