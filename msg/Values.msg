# Named numbers: values[i] belongs to names[i].

string[] names
float64[] values
