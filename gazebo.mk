# Runs the tests that need Gazebo. Each variable names a conda environment, which micromamba makes
# if it is missing: Jetty, with Python bindings for the ROS environment's Python, and Harmonic.

export HEED_GAZEBO ?= $(CURDIR)/.gazebo/jetty
export HEED_GAZEBO_HARMONIC ?= $(CURDIR)/.gazebo/harmonic

CREATE := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix
ROS_PYTHON = $(shell .ros/venv/bin/python -c 'import sys; print("%d.%d" % sys.version_info[:2])')

.PHONY: gazebo test-gazebo bench-gazebo

gazebo: $(ROS_BASE)
ifneq ($(shell command -v micromamba),)
	test -e "$(HEED_GAZEBO)" || $(CREATE) "$(HEED_GAZEBO)" \
		python=$(ROS_PYTHON) gz-sim=10 gz-transport-python gz-msgs-python
	test -e "$(HEED_GAZEBO_HARMONIC)" || $(CREATE) "$(HEED_GAZEBO_HARMONIC)" \
		python=$(ROS_PYTHON) gz-sim8
endif

test-gazebo: ros gazebo
	bash -c 'source .ros/setup.bash && $(DDS_PYTEST) test/gazebo'

bench-gazebo: ros gazebo
	bash -c 'source .ros/setup.bash && python -m bench.gazebo'
