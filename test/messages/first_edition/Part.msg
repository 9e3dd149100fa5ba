# A node of working memory.

string name
bool takes_max      # whether it hears its strongest parent, rather than their sum
string[] claims
int64 priority
