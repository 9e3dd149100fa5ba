# What a person at a console does with the controls. While they are held it comes 20 times a second.

string sender       # tells one console from another
string hand         # teach or drive while they are held; let_go; or lost, which hands nothing back
float64 forward     # m/s
float64 turn        # rad/s
