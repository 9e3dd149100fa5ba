# Heed on the official ROS 2 Jazzy image. Build from the top of the checkout:
#   docker build --file docker/Dockerfile --target robot --tag heed .

FROM ros:jazzy-ros-base AS robot
SHELL ["/bin/bash", "-c"]
COPY package.xml /heed/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-venv \
    && rosdep update --rosdistro jazzy \
    && rosdep install --from-paths /heed --ignore-src --rosdistro jazzy --default-yes \
    && rm -rf /var/lib/apt/lists/*
COPY . /heed
RUN source /opt/ros/jazzy/setup.bash && make --directory /heed ros
WORKDIR /site
# `ros2 launch` ends its nodes in order on SIGINT, so that the guard's last command is zero.
STOPSIGNAL SIGINT
ENTRYPOINT ["/heed/docker/entrypoint.sh"]
CMD ["bash"]

FROM robot AS gazebo
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ros-jazzy-ros-gz-sim ros-jazzy-ros-gz-bridge ros-jazzy-rviz2 \
        libegl1 libegl-mesa0 libgl1-mesa-dri \
    && rm -rf /var/lib/apt/lists/*
