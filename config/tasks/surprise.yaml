schemas:
  second_look:
    description: Check from afar whether an object has left its place. It moves nothing.
    behaviour: heed.behaviours.second_look.SecondLook

standing:
  - task: second_look
    when: emotion.surprise > 0.3 and objects.astray and objects.missing
    until: emotion.surprise < 0.1 or not objects.astray
