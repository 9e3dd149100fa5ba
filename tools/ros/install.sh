#!/usr/bin/env bash
# Makes .ros/venv with Heed's dependencies, and .ros/base.bash, which gives it and ROS to a shell.
set -euo pipefail

venv=$PWD/.ros/venv
pip=("$venv/bin/python" -m pip install --quiet)

echo "Installing into .ros/, on ${ROS_DISTRO:-community wheels of ROS 2 Jazzy}"
if [[ -n ${ROS_DISTRO:-} ]]; then
    # Official builds of ROS are compiled for the system's Python and its generation of NumPy.
    /usr/bin/python3 -m venv --system-site-packages "$venv"
    numpy=$(/usr/bin/python3 -c 'import numpy; print(numpy.__version__.split(".")[0])')
    "${pip[@]}" "numpy==$numpy.*" --editable '.[test]'
    # The last prefix is the installation, beneath any workspace.
    printf 'source %q\n' "${AMENT_PREFIX_PATH##*:}/setup.bash" > .ros/base.bash
else
    [[ -d $venv ]] || "${PYTHON:-python3}" -m venv "$venv"
    "${pip[@]}" --constraint constraints.txt --requirement tools/ros/wheels.txt --editable '.[test]'
    # The wheels' CMake files name include folders of the machine that built them.
    numpy=$("$venv/bin/python" -c 'import numpy; print(numpy.get_include())')
    python=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
    sed -i -E -e "s|/opt/python/[^;\" ]*/numpy/_core/include|$numpy|g" \
        -e "s|/opt/python/[^;\" ]*/include/python[0-9.]+|$python|g" "$venv"/share/*/cmake/*.cmake
    touch "$venv/local_setup.sh"  # colcon warns of a prefix that has none
    printf 'export AMENT_PREFIX_PATH=%q CMAKE_PREFIX_PATH=%q\n' "$venv" "$venv" > .ros/base.bash
fi
printf 'source %q\n' "$venv/bin/activate" >> .ros/base.bash
