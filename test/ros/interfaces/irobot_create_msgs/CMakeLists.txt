cmake_minimum_required(VERSION 3.20)
project(irobot_create_msgs)

find_package(ament_cmake REQUIRED)
find_package(action_msgs REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(std_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg action/*.action)
rosidl_generate_interfaces(irobot_create_msgs ${interfaces}
  DEPENDENCIES action_msgs builtin_interfaces std_msgs)
ament_package()
