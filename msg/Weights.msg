# A whole snapshot of what has been taught.

uint64 number
Weight[] factors    # on the written weights
Weight[] added      # stimuli and inhibitors that were not written
