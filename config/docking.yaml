# Read after config/tasks/ where the scenario has a dock.
schemas:
  plug_in:
    steps:
      - goto(dock)
      - {task: wait, when: facing(dock)}
