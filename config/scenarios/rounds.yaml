# A crate blocks the study's door. The patrol never ends, so the time limit ends the run.
map: ../maps/flat.yaml
start: [1.0, 0.9, 0.0]
places:
  kitchen: [2.2, 5.1]
  study: [7.3, 1.6]
  bedroom: [7.0, 4.0]
obstacles:
  - {at: [5.85, 1.3], radius: 0.35}
schemas: [../examples/rounds.yaml]
tasks:
  - rounds(kitchen, study, bedroom, home)
time_limit: 300
