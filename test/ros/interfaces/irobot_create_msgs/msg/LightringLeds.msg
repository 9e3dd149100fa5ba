std_msgs/Header header
LedColor[6] leds
bool override_system
