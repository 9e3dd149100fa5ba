# How the lesson stands, for the console. It is latched, and sent again on a change.

string[] remarks    # the last that the tutor made, oldest first
string[] learned    # what the lesson has changed, in words
Weight[] before     # each weight that it has moved, as it was
float64[] now       # and as it is
float64 seconds     # of steering
bool can_undo
string file         # in which it is saved
