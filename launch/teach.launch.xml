<?xml version="1.0"?>
<!-- Heed with a joypad, on a TurtleBot whose own bringup is running:
       ros2 launch heed_ros teach.launch.xml robot:=burger scenario:=lab.yaml weights:=taught.yaml
     or on the embedded simulator:
       ros2 launch heed_ros teach.launch.xml on:=sim scenario:=demo
     It also takes every argument of the launch file that `on` names. -->
<launch>
  <arg name="on" default="turtlebot" description="The launch file to which the joypad is added.">
    <choice value="turtlebot"/>
    <choice value="sim"/>
    <choice value="gazebo"/>
  </arg>
  <arg name="joypad" default="true" description="Run the joypad node on this machine"/>
  <arg name="joy" default="true" description="Run joy's driver; false if the robot has its own"/>
  <arg name="device_id" default="0" description="Which of this machine's pads to read"/>

  <include file="$(dirname)/$(var on).launch.xml"/>

  <!-- game_controller_node gives every pad one layout; the other profiles are of raw indices. -->
  <let name="driver" value="$(eval &quot;'game_controller_node' if r'''$(var pad) '''.strip().lower() == 'standard' else 'joy_node'&quot;)"/>
  <node pkg="joy" exec="$(var driver)" namespace="$(var namespace)" if="$(var joy)" output="screen"
        launch-prefix="$(var tied)" respawn="true" respawn_delay="1.0">
    <param name="device_id" value="$(var device_id)" type="int"/>
  </node>
</launch>
