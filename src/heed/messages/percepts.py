"""Percepts, to and from heed_ros/Percepts."""

import math

from heed.geometry import Velocity
from heed.messages.fields import (
    float32_field,
    pose_message,
    read_float32,
    read_pose,
    read_stamp,
    read_values,
    stamp_message,
    values_message,
)
from heed.messages.types import Message, Types
from heed.perception.percepts import Percepts, Sighting, Sweep, View


def percepts_message(msg: Types, percepts: Percepts) -> Message:
    return msg.Percepts(
        stamp=stamp_message(msg, percepts.time),
        pose=pose_message(msg, percepts.pose),
        odometry=pose_message(msg, percepts.odometry),
        forward=float(percepts.velocity.forward),
        turn=float(percepts.velocity.turn),
        battery=math.nan if percepts.battery is None else float(percepts.battery),
        hazards=sorted(percepts.hazards),
        sweep=[_sweep_message(msg, percepts.sweep)] if percepts.sweep else [],
        view=[_view_message(msg, percepts.view)] if percepts.view else [],
    )


def read_percepts(message: Message) -> Percepts:
    return Percepts(
        time=read_stamp(message.stamp),
        pose=read_pose(message.pose),
        odometry=read_pose(message.odometry),
        velocity=Velocity(message.forward, message.turn),
        sweep=_read_sweep(message.sweep[0]) if message.sweep else None,
        view=_read_view(message.view[0]) if message.view else None,
        battery=None if math.isnan(message.battery) else message.battery,
        hazards=frozenset(message.hazards),
    )


def _sweep_message(msg: Types, sweep: Sweep) -> Message:
    return msg.Sweep(
        pose=pose_message(msg, sweep.pose),
        origin_x=float(sweep.origin[0]),
        origin_y=float(sweep.origin[1]),
        hits=float32_field(sweep.hits),
        misses=float32_field(sweep.misses),
    )


def _read_sweep(message: Message) -> Sweep:
    return Sweep(
        pose=read_pose(message.pose),
        origin=(message.origin_x, message.origin_y),
        hits=read_float32(message.hits).reshape(-1, 2),
        misses=read_float32(message.misses).reshape(-1, 2),
    )


def _view_message(msg: Types, view: View) -> Message:
    return msg.View(
        pose=pose_message(msg, view.pose),
        fov=float(view.fov),
        near=float(view.near),
        reach=values_message(msg, view.reach),
        sightings=[
            msg.Sighting(
                detector=seen.detector,
                x=float(seen.position[0]),
                y=float(seen.position[1]),
                error=float(seen.error),
            )
            for seen in view.sightings
        ],
    )


def _read_view(message: Message) -> View:
    return View(
        pose=read_pose(message.pose),
        fov=message.fov,
        near=message.near,
        reach=read_values(message.reach),
        sightings=tuple(Sighting(s.detector, (s.x, s.y), s.error) for s in message.sightings),
    )
