schemas:
  wait:
    description: Hold the wheels still. It never ends, so give its step a `for` or an `until`.
    behaviour: heed.behaviours.wait.Wait
    claims: [forward, turn]

  stand_by:
    description: Claim nothing and never end. A task that waits its turn stays alive on it.
    behaviour: heed.behaviours.wait.Wait

  say(text):
    description: Say something.
    behaviour: heed.executive.behaviour.Effect
    params: {kind: say, text: "${text}"}
    claims: [voice]
