std_msgs/Header header
Button button_1
Button button_power
Button button_2
