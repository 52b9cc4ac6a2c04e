import pytest

# So that a failure shows the values that differ, as it does in a test module.
_CHECKING = ("model", "study", "labelling", "reviewing", "voters", "publishing")
pytest.register_assert_rewrite(*(f"{__name__}.{name}" for name in _CHECKING))
