schemas:
  rounds(room, ...):
    description: Patrol for ever. A room that cannot be reached is skipped, and tried next time.
    repeat: true
    sequence:
      - {task: goto(room), else: skip}
