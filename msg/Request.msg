# An effect that a leaf asks for.

uint64 id
string kind         # such as pick, drop or say
string arguments    # a JSON object, such as {"object": "red"}
