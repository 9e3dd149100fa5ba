# A task and how it stands.

uint64 id
string name         # such as fetch(red)
string status       # running, done, failed or stopped
string reason
