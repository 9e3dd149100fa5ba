# A task as `heed status` shows it.

uint64 id
string task         # such as fetch(red)
string status       # running, done, failed or stopped
string reason       # why it failed or was stopped
string step         # while it runs: the node that works for it, or what it waits for
float64 weight
bool standing       # started by a condition, not by request
bool paused
