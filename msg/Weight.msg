# A number on the way from a parent or a signal into a node.

string node
string kind         # parents, stimuli or inhibitors
string source
float64 value
