<?xml version="1.0"?>
<!-- Shows a bag in RViz:
       ros2 launch heed_ros replay.launch.xml bag:=monday
     All of it plays in a namespace, tf and the clock too, and no command is sent at all,
     so a live robot on the same network notices nothing. -->
<launch>
  <arg name="bag" description="A rosbag2 folder, or an .mcap, .db3 or ROS 1 .bag file"/>
  <arg name="namespace" default="replay" description="Where the bag is played; not a live robot's"/>
  <arg name="source" default="" description="The robot's namespace in the bag, if that holds several"/>
  <arg name="speed" default="1.0" description="Seconds of the bag a second, up to 100"/>
  <arg name="start" default="0.0" description="Seconds into the bag at which to begin"/>
  <arg name="map_frame" default="map" description="RViz's fixed frame; odom for a bag with no map"/>
  <arg name="rviz" default="true" description="Open RViz"/>

  <let name="tied" value="setpriv --pdeathsig TERM"/>

  <node pkg="heed_ros" exec="player" exec_name="player" namespace="$(var namespace)" output="screen"
        launch-prefix="$(var tied)">
    <param name="bag" value="$(var bag)" type="str"/>
    <param name="source" value="$(var source)" type="str"/>
    <param name="speed" value="$(var speed)" type="float"/>
    <param name="start" value="$(var start)" type="float"/>
    <param name="map_frame" value="$(var map_frame)" type="str"/>
  </node>

  <node pkg="rviz2" exec="rviz2" exec_name="rviz2" namespace="$(var namespace)" if="$(var rviz)"
        launch-prefix="$(var tied)"
        args="-d $(find-pkg-share heed_ros)/config/rviz/heed.rviz -f $(var map_frame)">
    <param name="use_sim_time" value="true" type="bool"/>
    <remap from="/clock" to="clock"/>
    <remap from="/tf" to="tf"/>
    <remap from="/tf_static" to="tf_static"/>
  </node>
</launch>
