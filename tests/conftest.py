import os
import shutil
import signal

import pytest

# A background shell ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def _without_browser(reason):
    if os.environ.get("OHNO_SAT_REQUIRE_BROWSER"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        _without_browser("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(browser):
    """A page whose script errors fail the test."""
    with browser.new_context(viewport={"width": 1100, "height": 1300}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not [error for error in errors if "/static/" not in str(error.stack)]


@pytest.fixture(scope="module")
def lab_installed():
    try:
        import jupyterlab  # noqa: F401
    except ImportError:
        _without_browser("JupyterLab is not installed; it comes with the dev extra")
