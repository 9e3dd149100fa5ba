# Values for the executive's signals, such as "button". Each keeps its value until the next.

builtin_interfaces/Time stamp
string[] names
float64[] values
