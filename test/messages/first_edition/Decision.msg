# One cycle of the executive.

builtin_interfaces/Time stamp
string[] resources  # those that are held, such as forward and turn
string[] winners    # the node that holds each
Values values       # by resource
Values activations  # by node
Values signals
Values rates        # Hz, by node
Values detectors    # Hz, for the detectors that are wanted
Proposal[] proposals
Edge[] edges
Requests effects
Task[] ended        # the tasks that ended in this cycle
uint64 keyframe     # the id of the Keyframe that holds working memory's outline
uint64 weights      # the number of the snapshot of taught weights
bool overruled      # whether the wheels obeyed something else, such as a joypad
