import pytest
from playwright.sync_api import expect

from scripts import driver

expect.set_options(timeout=30_000)  # on a busy machine, Plotly alone can take seconds to load


@pytest.fixture(scope="session")
def server():
    with driver.serve() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with driver.chromium() as started:
        yield started


@pytest.fixture
def visit(server, browser):
    """Opens a page. No test may cause an error on either side, or a request to elsewhere."""
    visitors, logged = [], len(server.log())

    def open_page(path="/", **options):
        visitors.append(driver.Visitor(browser, server.url + path, **options))
        return visitors[-1].settle()

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []
        own = (server.url, "blob:", "data:")
        assert [url for url in visitor.requests if not url.startswith(own)] == []
    assert "Traceback" not in server.log()[logged:]
