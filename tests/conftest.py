import shutil
import signal
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whatever source is imported, which differs from run to run.
providers._get_local_constants = lambda: providers._local_constants


def pytest_collection_modifyitems(items):
    """Workers take whole files, so the longest go first: the slow ones, then by their tests."""
    slow = {"test_install.py", "test_examples.py", "test_own_tests.py", "test_studio_export.py"}
    counts = Counter(each.path for each in items)
    items.sort(key=lambda each: (each.path.name not in slow, -counts[each.path], each.path))


@pytest.fixture(scope="session", autouse=True)
def scratch(tmp_path_factory):
    """Interrupted videos keep their chunks here, and not in the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIVANT_SCRATCH", str(tmp_path_factory.mktemp("scratch")))
        yield


@pytest.fixture(scope="session", autouse=True)
def signals():
    """Under `nohup` or `&` these are ignored, and so would be in the commands that tests stop."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session")
def chromium():
    """A headless Chromium, with software WebGL."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "The tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader", "--disable-quic"]
        )
        yield browser
        browser.close()
