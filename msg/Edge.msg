# An edge of working memory. The root is "alive".

string parent
string child
float64 weight
bool open
