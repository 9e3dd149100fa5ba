# Name one service, as in: docker compose --file docker/compose.yaml up gazebo
name: heed

services:
  # On a network of its own, so that no real robot hears its cmd_vel.
  gazebo:
    profiles: [gazebo]
    build: {context: .., dockerfile: docker/Dockerfile, target: gazebo}
    command:
      - ros2
      - launch
      - heed_ros
      - gazebo.launch.xml
      - scenario:=${SCENARIO:-cottage}
      - gui:=${GUI:-false}
      - small:=${SMALL:-false}
      - record:=${RECORD:-false}
      - console:=${CONSOLE:-false}
      - console_host:=0.0.0.0  # the container's; `ports` says who can reach it
      - console_port:=${CONSOLE_PORT:-8642}
    hostname: localhost  # for the address that the console prints
    ports:
      - ${CONSOLE_HOST:-127.0.0.1}:${CONSOLE_PORT:-8642}:${CONSOLE_PORT:-8642}
    environment:
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
      GZ_IP: 127.0.0.1
      DISPLAY:
    volumes:
      - ${SITE:-.}:/site
      - /tmp/.X11-unix:/tmp/.X11-unix:ro
    shm_size: 256mb
    init: true  # to reap the workers of a node that has died

  robot:
    profiles: [robot]
    build: {context: .., dockerfile: docker/Dockerfile, target: robot}
    # `ros2 launch` refuses an empty argument, so one that is not set is left out.
    command: >-
      ros2 launch heed_ros turtlebot.launch.xml
      ${ROBOT:+robot:=$ROBOT} ${SCENARIO:+'scenario:=$SCENARIO'} ${FEARS:+'fears:=$FEARS'}
      ${SMALL:+small:=$SMALL} ${RECORD:+'record:=$RECORD'} ${CONSOLE:+console:=$CONSOLE}
      ${CONSOLE_HOST:+console_host:=$CONSOLE_HOST} ${CONSOLE_PORT:+console_port:=$CONSOLE_PORT}
    environment:
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    volumes:
      - ${SITE:-.}:/site
    # DDS needs the host's network to find the robot, and its shared memory for drivers on the host.
    network_mode: host
    ipc: host
    init: true
