# One thing that the tutor was told. With the decisions, these are all that a lesson is made of.
# Between takeovers nothing is sent: the person watches.

builtin_interfaces/Time stamp  # that of the decision that it goes with, or else follows
string kind         # steer; release or abandon, which end a takeover; keep, forget or prefer
float64 forward     # m/s, to steer
float64 turn        # rad/s, to steer
bool teaches        # to steer: false for a command that says nothing of what the person wants
string node         # to prefer
string settings     # the teaching settings, as JSON
