"""A lesson as the console shows it, to and from heed_ros/Progress."""

from heed_ros import msg

from heed.console.source import Lesson
from heed.executive.weights import Key


def progress_message(lesson: Lesson) -> msg.Progress:
    return msg.Progress(
        remarks=list(lesson.remarks),
        learned=list(lesson.learned),
        before=[
            msg.Weight(**key._asdict(), value=float(before))
            for key, (before, _) in lesson.changes.items()
        ],
        now=[float(now) for _, now in lesson.changes.values()],
        seconds=float(lesson.seconds),
        can_undo=lesson.can_undo,
        file=lesson.file,
    )


def read_progress(message: msg.Progress) -> Lesson:
    changes = {
        Key(before.node, before.kind, before.source): (before.value, now)
        for before, now in zip(message.before, message.now, strict=False)
    }
    return Lesson(
        message.remarks, message.learned, changes, message.seconds, message.can_undo, message.file
    )
