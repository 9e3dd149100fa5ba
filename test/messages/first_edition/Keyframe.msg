# The outline of working memory, with the written weights. It is sent whenever that changes.

uint64 id           # as in the decisions that it explains
Part[] parts        # parents before their children
Weight[] edges      # in the order of a decision's edges
Weight[] inputs     # the stimuli and inhibitors
