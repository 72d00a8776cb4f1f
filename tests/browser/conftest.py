import pytest

from tests.browser.driver import Screen, chromium, serving


@pytest.fixture(scope="session")
def address():
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_screen(browser, address):
    """Opens clean windows on the app. The test fails if one logs an error or calls another host."""
    screens = []

    def opened(**options):
        screens.append(Screen(browser, address, **options))
        return screens[-1]

    yield opened
    faults = [fault for screen in screens for fault in screen.faults]
    for screen in screens:
        screen.context.close()
    assert not faults


@pytest.fixture
def screen(new_screen):
    return new_screen()


@pytest.fixture
def offline_screen(browser):
    """A window with no app and no network, for saved pages."""
    screen = Screen(browser, offline=True)
    yield screen
    screen.context.close()
    assert not screen.faults
