"""Publishes findings on /diagnostics, where rqt's monitors and an aggregator read them."""

from collections.abc import Iterable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from heed.ros import topics
from heed.ros.host import Host
from heed.ros.symptoms import Finding, full_name

LEVELS = {
    "ok": DiagnosticStatus.OK,
    "warning": DiagnosticStatus.WARN,
    "error": DiagnosticStatus.ERROR,
}


class Diagnostics:
    """All robots share the topic, so a status is named with its namespace: `/tb1/heed: scan`."""

    def __init__(self, node: Host[Any]) -> None:
        self._clock = node.get_clock()
        self._namespace = node.get_namespace()
        self._publisher = node.advertise(topics.DIAGNOSTICS)

    def publish(self, findings: Iterable[Finding]) -> None:
        message = DiagnosticArray()
        message.header.stamp = self._clock.now().to_msg()
        message.status = [
            DiagnosticStatus(
                level=LEVELS[finding.level],
                name=full_name(f"heed: {finding.subject}", self._namespace),
                message=finding.message,
                hardware_id=self._namespace,
                values=[KeyValue(key="remedy", value=finding.remedy)] if finding.remedy else [],
            )
            for finding in findings
        ]
        self._publisher.publish(message)
