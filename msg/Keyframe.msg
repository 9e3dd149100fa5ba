# Working memory's shape, with its conditions and its weights. It is sent whenever any of that
# changes, and again every few seconds.

uint64 id           # as in the decisions that it explains; a repeat has the same
Part[] parts        # parents before their children
Weight[] edges      # as written, in the order of a decision's edges
Weight[] inputs     # the stimuli and inhibitors, as written
string[] whens      # each edge's condition; empty if it has none
uint32[] leaves     # the concrete parts in the order of writing, which settles ties
Weights taught
