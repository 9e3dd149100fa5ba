# How a request ended.

uint64 id
bool succeeded
string reason
