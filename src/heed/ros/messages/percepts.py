"""Percepts, to and from heed_ros/Percepts."""

import math

from heed_ros import msg

from heed.geometry import Velocity
from heed.perception.percepts import Percepts, Sighting, Sweep, View
from heed.ros.messages.fields import (
    float32_field,
    pose_message,
    read_float32,
    read_pose,
    read_stamp,
    read_values,
    stamp_message,
    values_message,
)


def percepts_message(percepts: Percepts) -> msg.Percepts:
    return msg.Percepts(
        stamp=stamp_message(percepts.time),
        pose=pose_message(percepts.pose),
        odometry=pose_message(percepts.odometry),
        forward=float(percepts.velocity.forward),
        turn=float(percepts.velocity.turn),
        battery=math.nan if percepts.battery is None else float(percepts.battery),
        hazards=sorted(percepts.hazards),
        sweep=[_sweep_message(percepts.sweep)] if percepts.sweep else [],
        view=[_view_message(percepts.view)] if percepts.view else [],
    )


def read_percepts(message: msg.Percepts) -> Percepts:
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


def _sweep_message(sweep: Sweep) -> msg.Sweep:
    return msg.Sweep(
        pose=pose_message(sweep.pose),
        origin_x=float(sweep.origin[0]),
        origin_y=float(sweep.origin[1]),
        hits=float32_field(sweep.hits),
        misses=float32_field(sweep.misses),
    )


def _read_sweep(message: msg.Sweep) -> Sweep:
    return Sweep(
        pose=read_pose(message.pose),
        origin=(message.origin_x, message.origin_y),
        hits=read_float32(message.hits).reshape(-1, 2),
        misses=read_float32(message.misses).reshape(-1, 2),
    )


def _view_message(view: View) -> msg.View:
    return msg.View(
        pose=pose_message(view.pose),
        fov=float(view.fov),
        near=float(view.near),
        reach=values_message(view.reach),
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


def _read_view(message: msg.View) -> View:
    return View(
        pose=read_pose(message.pose),
        fov=message.fov,
        near=message.near,
        reach=read_values(message.reach),
        sightings=tuple(Sighting(s.detector, (s.x, s.y), s.error) for s in message.sightings),
    )
