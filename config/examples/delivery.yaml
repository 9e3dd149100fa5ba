signals: [button]  # on a robot: `button: {topic: interface_buttons, field: button_1.is_pressed}`
schemas:
  deliver(from, to):
    description: Carry whatever a person loads at one place to another, and come home.
    sequence:
      - goto(from)
      - say("Load me, and press the button")
      - {task: wait, until: button, timeout: 300}
      - {task: goto(to), retries: 2, else: say("I cannot get through")}
      - goto(home)
