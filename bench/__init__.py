"""Heed's benchmarks. `python -m bench` runs them all."""

import os

# As under the `heed` command and in a launch. It must be set before NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
