"""The names of topics and servers that a task file gives."""

from rclpy.exceptions import InvalidTopicNameException
from rclpy.expand_topic_name import expand_topic_name
from rclpy.node import Node
from rclpy.validate_full_topic_name import validate_full_topic_name

from heed.errors import InputError, Origin


def resolved(node: Node, name: str, origin: Origin | None = None) -> str:
    """Return a topic's full name after remapping, or refuse a name that ROS does not allow."""
    try:
        validate_full_topic_name(expand_topic_name(name, node.get_name(), node.get_namespace()))
    except (InvalidTopicNameException, ValueError):
        cause = f"'{name}' is not a ROS name. Use letters, digits and '_', with '/' between words."
        raise InputError(cause, origin) from None
    return str(node.resolve_topic_name(name))
