"""The nodes' own parameters. The stages' settings are parameters too, under their dotted names."""

import os
from typing import Literal, TypeAlias

from pydantic import Field

from heed.console.address import HOST, PORT
from heed.files.model import Model

Switch: TypeAlias = bool | Literal["auto"]

USUALLY_STAMPED = os.environ.get("ROS_DISTRO") != "humble"
"""Whether a TurtleBot on this distribution takes TwistStamped."""
MAP_FRAME = Field("map", description="the tf frame in which the scenario is written")
COMPRESSED: Switch = Field(
    "auto", description="whether to read compressed images; auto: while they are on offer"
)
TEAM_TOPIC = Field("", description="of bulletins; if empty, heed/team one namespace up")


class Parameters(Model):
    robot: str = Field("", description="a shipped profile or a file; replaces the scenario's")
    scenario: str = Field("", description="a scenario file, or a shipped scenario's name")
    member: str = Field("", description="which of a team's robots this is; if empty, its namespace")


class WheelParameters(Parameters):
    stamped: Switch = Field(
        "auto", description="whether cmd_vel is TwistStamped or Twist; auto: as the base takes it"
    )


class GuardParameters(WheelParameters):
    in_team: bool = Field(False, description="whether to leave half of the way for another robot")


class PerceptionParameters(Parameters):
    map_frame: str = MAP_FRAME
    compressed: Switch = COMPRESSED


class EmotionParameters(Parameters):
    map_frame: str = MAP_FRAME
    fears: str = Field("", description="the file that keeps what fear learns; if empty, none")
    light_ring: bool = Field(True, description="whether a light ring, if any, shows the mood")


class CuriosityParameters(Parameters):
    learned: str = Field("", description="the .npz that keeps what is learned; if empty, none")
    compressed: Switch = COMPRESSED


class TeachingParameters(Parameters):
    """What the executive and the joypad node have to agree on."""

    weights: str = Field("", description="the file of taught weights; if empty, one in ROS_HOME")
    confirm_button: int = Field(
        0, ge=0, description="the button on joy that confirms a pick or a drop; 0 is usually south"
    )


class JoypadParameters(TeachingParameters):
    pad: str = Field("standard", description="a shipped profile of a pad, or a file")
    reads_pad: bool = Field(True, description="whether to read joy, or only the console")
    preload_torch: bool = Field(
        True, description="whether PyTorch is loaded at the start, or with the first lesson"
    )


class ConsoleParameters(Parameters):
    host: str = Field(HOST, description="the address to listen on; 0.0.0.0 for every network")
    port: int = Field(PORT, ge=0, le=65535, description="0 for any that is free")


class EffectParameters(TeachingParameters):
    map_frame: str = MAP_FRAME
    server_timeout: float = Field(
        10.0, gt=0, description="s for an action's or a service's server to appear, or to answer"
    )
    effect_timeout: float = Field(
        120.0, gt=0, description="s for a person, or the server of effects, to pick or drop"
    )


class SimParameters(WheelParameters):
    seed: int = Field(0, ge=0, description="fixes the noise of the simulated sensors")
    speed: float = Field(1.0, ge=0.2, le=100, description="simulated seconds a second, at most")


class GazeboParameters(Parameters):
    localise: bool = Field(True, description="whether to publish map to odom, in place of AMCL")
    seed: int = Field(0, ge=0, description="fixes the error of the stand-in for AMCL")


class ExecutiveParameters(EffectParameters):
    restore: Literal["auto", "paused", "running", "never"] = Field(
        "auto", description="how the last executive's tasks return: auto, paused, running or never"
    )
    run_id: str = Field("", description="names one launch, so that a respawn is told from a start")
    team_topic: str = TEAM_TOPIC


class RecorderParameters(Parameters):
    bag: str = Field("heed-bag", min_length=1, description="a new folder; true: heed-RUN_ID")
    images: Literal["compressed", "raw", "none"] = Field(
        "compressed", description="which of the camera's images to keep: compressed, raw or none"
    )
    simulated: bool = Field(False, description="whether the bag's time is that of /clock")
    run_id: str = Field("", description="names one launch, so that a respawn goes on with its bag")
    team_topic: str = TEAM_TOPIC


class PlayerParameters(Parameters):
    bag: str = Field("", description="the bag to play")
    source: str = Field("", description="the robot's namespace in the bag, if that holds several")
    speed: float = Field(1.0, gt=0, le=100, description="seconds of the bag a second")
    start: float = Field(0.0, ge=0, description="s into the bag at which to begin")
    map_frame: str = MAP_FRAME
