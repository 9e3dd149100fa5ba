# What the base feels now. It holds until the next message, so send an empty one when all is clear.

string[] names      # backup_limit, bump, cliff, stall, wheel_drop
