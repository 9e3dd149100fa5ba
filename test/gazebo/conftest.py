from ros.conftest import graph, pytest_pycollect_makemodule  # noqa: F401
