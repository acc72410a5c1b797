import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames or item.path.name == "test_every_page.py":
            item.add_marker(pytest.mark.slow)
