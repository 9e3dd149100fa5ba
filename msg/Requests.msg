# What the executive asks of whoever serves effects. Every request is owed one Outcome.

Request[] requests
uint64[] cancels    # the ids of earlier requests that are no longer wanted
