# The robot waits in the kitchen until someone presses its button, then drives to the study.
map: ../maps/flat.yaml
start: [1.0, 0.9, 0.0]
places:
  kitchen: [2.2, 5.1]
  study: [7.3, 1.6]
events:
  - {at: 45, set: {button: 1}}
  - {at: 46, set: {button: 0}}
schemas: [../examples/delivery.yaml]
tasks:
  - deliver(kitchen, study)
time_limit: 300
