"""Why a cycle went as it did, and what would have changed it. Knows no bag and no robot."""

from heed.explanation.explanation import Explanation, explain

__all__ = ["Explanation", "explain"]
