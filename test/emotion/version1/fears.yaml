# The places that Heed fears. Remove a line to have one forgotten.
version: 1
map: 188x140-9161049f
places:
  - {at: [5.26, 3.93], strength: 0.8, cause: someone stepped out}
  - {at: [6.43, 3.67], strength: 0.424, cause: bumped into something}
