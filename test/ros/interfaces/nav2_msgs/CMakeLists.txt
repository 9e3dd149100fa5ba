cmake_minimum_required(VERSION 3.20)
project(nav2_msgs)

find_package(ament_cmake REQUIRED)
find_package(action_msgs REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" action/*.action)
rosidl_generate_interfaces(nav2_msgs ${interfaces}
  DEPENDENCIES action_msgs builtin_interfaces geometry_msgs)
ament_package()
