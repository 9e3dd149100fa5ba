# What a contender would do with the resources that it claims.

string node
string[] resources
float64[] values
