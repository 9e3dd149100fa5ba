"""The gazebo node: what Gazebo's robots lack. It needs nothing but bridged topics."""

from geometry_msgs.msg import Twist, Vector3
from rclpy.qos import QoSProfile
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose, yaw_of
from heed.messages.fields import read_stamp
from heed.ros.gazebo_robot import GazeboRobot
from heed.ros.host import Host, run
from heed.ros.parameters import GazeboParameters
from heed.ros.topics import RELIABLE, Topic
from heed.sim.gazebo.carrier import Body
from heed.sim.gazebo.world import models, robot_model

POSES = Topic("gazebo/poses", TFMessage, RELIABLE, QoSProfile(depth=100))


def read_bodies(message: TFMessage) -> dict[str, Body]:
    """Return the models on a message of gazebo/poses."""
    bodies = {}
    for edge in message.transforms:
        t, q = edge.transform.translation, edge.transform.rotation
        bodies[edge.child_frame_id] = Body(Pose(t.x, t.y, yaw_of(q.x, q.y, q.z, q.w)), t.z)
    return bodies


class GazeboNode(Host[GazeboParameters]):
    """Gives each robot its true pose, and moves the objects as their grippers ask."""

    hosts_team = True

    def __init__(self) -> None:
        super().__init__("gazebo", GazeboParameters, "sim")
        self._models = models(self.site)
        self._robots = {robot_model(site): GazeboRobot(self, site) for site in self.site.members()}
        self._bodies: dict[str, Body] = {}
        self._equipped = False
        self._movers = {
            name: self.advertise(Topic(f"gazebo/{model}/cmd_vel", Twist))
            for name, model in self._models.items()
        }
        self.listen(POSES, self._on_poses)

    def close(self) -> None:
        for mover in self._movers.values():
            mover.publish(Twist())

    def _on_poses(self, message: TFMessage) -> None:
        bodies = read_bodies(message)
        self._bodies |= bodies
        if not self._equipped and self._bodies.keys() >= {*self._robots, *self._models.values()}:
            self._equip()
        for model in bodies.keys() & self._robots.keys():
            robot, stamp = self._robots[model], read_stamp(message.transforms[0].header.stamp)
            for name, velocity in robot.step(stamp, bodies[model].pose, self._free(robot)).items():
                x, y, z = velocity.tolist()
                self._movers[name].publish(Twist(linear=Vector3(x=x, y=y, z=z)))

    def _equip(self) -> None:
        """After a restart, an object that is aloft belongs to the nearest robot."""
        self._equipped = True
        nearby: dict[str, dict[str, Body]] = {model: {} for model in self._robots}
        for name, model in self._models.items():
            body = self._bodies[model]
            nearest = min(nearby, key=lambda r: self._bodies[r].pose.distance_to(body.pose[:2]))
            nearby[nearest][name] = body
        for model, robot in self._robots.items():
            robot.equip(nearby[model])

    def _free(self, robot: GazeboRobot) -> dict[str, Body]:
        """Return the objects that no other robot is moving."""
        others = (each.carrier for each in self._robots.values() if each is not robot)
        taken = {name for carrier in others if carrier for name in carrier.in_hand}
        return {
            name: self._bodies[model]
            for name, model in self._models.items()
            if model in self._bodies and name not in taken
        }


def main() -> None:
    run(GazeboNode)
