"""Work outlasts a reload, a dropped connection and a restart, in a real browser."""

import csv
import io
import re
import shutil
import socket
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect

from clustering.data.generators import Recipe
from scripts import driver
from scripts.driver import APP, Visitor, link, serve
from tests.relay import Relay

LONG = {"timeout": 60_000}
KEPT = """async () => {
  const url = performance.getEntriesByType("resource").find((e) => e.name.endsWith("/store.js"));
  return (await (await import(url.name)).recent()).map((each) => `${each.name}: ${each.details}`);
}"""


def shops(n=200):
    points = Recipe(n=n, groups=3).points()
    lines = [f"{i:03},Shop {i},{x},{y},{i % 7}.5" for i, (x, y) in enumerate(points)]
    lines[5] = "005,Closed,,1,1"
    return "\n".join(["id,name,spend,visits,size", *lines]).encode()


def kept(user, text):
    """Wait until the latest scene that the browser has stored is described so."""
    for _ in range(600):
        if text in "".join((found := user.page.evaluate(KEPT))[:1]):
            return found
        user.page.wait_for_timeout(50)
    raise AssertionError(found)


def shows(user, text):
    expect(user.page.locator(".ks-data")).to_contain_text(text, **LONG)
    return user.settle()


def edited_upload(user):
    user.click("Data")
    user.upload("shops.csv", shops())
    user.click("Playground")
    for _ in range(3):
        user.click("Delete a random point")
    user.click("Undo")
    kept(user, "shops.csv: 197 rows")
    return user


def another_tab(user, url):
    other = Visitor.__new__(Visitor)
    other.page = user.page.context.new_page()
    other.page.goto(url)
    return other


def reconnected(user, session):
    user.page.wait_for_function(
        "(old) => (document.querySelector('.ks-board')?.board.base.session ?? old) !== old",
        arg=session,
        **LONG,
    )
    return user.settle()


def test_a_reload_brings_back_the_table_the_history_and_the_tab(visit):
    user = edited_upload(visit())
    picture = "[board.panels.map((panel) => panel.state.centers), [...board.base.live]]"
    before = user.board(picture)
    user.page.reload()
    assert shows(user, "shops.csv197 rows").board(picture) == before
    user.page.keyboard.press("Control+y")
    shows(user, "196 rows").click("Inspect")
    user.click("Choosing k")
    user.page.wait_for_timeout(2_000)  # for the browser to store the choice
    user.page.reload()
    expect(shows(user, "196 rows").page.locator(".js-plotly-plot")).to_be_visible()
    user.click("Download")
    content = user.download("Rows with cluster, confidence and influence (CSV)").decode()
    rows = list(csv.DictReader(io.StringIO(content)))
    assert (len(rows), rows[7]["id"], rows[5]["name"]) == (200, "007", "Closed")
    assert sum(row["cluster"] == "" for row in rows) == 4


def test_a_restart_loses_nothing_and_a_gesture_runs_once(browser):
    with serve() as first, closing(Relay(first.url)) as relay:
        user = edited_upload(Visitor(browser, relay.url).settle())
        user.click("More tools")
        user.click("Delete 10% at random")
        kept(user, "177 rows")
        session = user.board("board.base.session")
        relay.mute = True  # the server acts on this gesture, but the browser never hears of it
        user.control("Delete a random point").click()
        user.page.wait_for_timeout(300)
        relay.cut()
        with serve() as second:
            relay.lead_to(second.url)
            shows(reconnected(user, session), "shops.csv176 rows").click("Details")
            user.click("Delete a random point")
            assert user.board("board.base.rows") == 175
            for _ in range(3):
                user.click("Undo")
            assert user.board("board.base.rows") == 197
            user.click("Data")
            user.upload("more.csv", shops(50))
            shows(user, "more.csv49 rows")
            assert (user.errors, "Traceback" in second.log()) == ([], False)
        user.page.context.close()


@pytest.mark.parametrize("seconds", [0, 120], ids=["the session is lost", "it is still there"])
def test_a_dropped_connection_keeps_the_edits_made_after_a_link(browser, seconds):
    with (
        serve((*APP, f"--server.disconnectedSessionTTL={seconds}")) as server,
        closing(Relay(server.url)) as relay,
    ):
        user = Visitor(browser, relay.url + link(Recipe(n=300))).settle()
        user.click("Delete a random point")
        kept(user, "299 rows")
        relay.mute = True
        user.control("Delete a random point").click()
        user.page.wait_for_timeout(300)
        relay.cut()
        user.control("Delete a random point").click()
        user.page.wait_for_timeout(1_000)
        relay.lead_to(server.url)
        shows(user, "297 rows").click("Details")
        assert user.board("board.base.rows") == 297
        assert Visitor(browser, user.page.url).settle().board("board.base.rows") == 297
        user.page.context.close()


def test_tabs_and_links_displace_nothing(visit, server):
    first = edited_upload(visit())
    second = shows(another_tab(first, server.url), "shops.csv197 rows")
    second.click("Undo")
    first.click("Delete a random point")
    linked = shows(another_tab(first, server.url + link(Recipe("moons", 70))), "Moons70 rows")
    found = kept(linked, "Moons")
    assert {each.partition(",")[0] for each in found} >= {
        "shops.csv: 196 rows",
        "shops.csv: 198 rows",
    }
    for user, text in ((first, "196 rows"), (second, "198 rows"), (linked, "Moons")):
        user.page.reload()
        shows(user, text)


def test_a_file_on_the_command_line_wins_and_displaces_nothing(browser, server, tmp_path):
    (tmp_path / "given.csv").write_bytes(shops(40))
    with closing(Relay(server.url)) as relay, serve((*APP, str(tmp_path / "given.csv"))) as other:
        user = edited_upload(Visitor(browser, relay.url).settle())
        user.page.goto("about:blank")
        relay.cut()
        relay.lead_to(other.url)
        user.page.goto(relay.url)
        shows(user, "given.csv39 rows").click("Delete a random point")
        assert any("shops.csv: 197 rows" in each for each in kept(user, "given.csv: 38 rows"))
        user.page.reload()
        shows(user, "given.csv38 rows").page.context.close()


def test_samples_never_push_work_out_of_the_recent_scenes(visit):
    user = edited_upload(visit())
    user.click("Data")
    user.click("Samples")
    for name in ("Iris flowers", "Italian wines", "Car-sharing zones of Montreal"):
        user.click(name)
        kept(user, name)
    user.click("Scene")
    user.page.locator(".ks-kept", has_text="shops.csv").click()
    shows(user, "shops.csv197 rows")
    assert sum("shops.csv" in each for each in kept(user, "shops.csv")) == 1
    user.control("Forget them all").click()
    expect(user.page.locator(".ks-kept")).to_have_count(0)
    user.page.reload()
    shows(user, "Airports")


def test_a_browser_that_refuses_is_noticed_at_once(visit):
    user = visit("/data")
    user.page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw Error('full'); }; }")
    user.upload("shops.csv", shops())
    expect(user.page.locator(".ks-banner")).to_contain_text("will not keep your scene")
    user.click("Save it…")
    assert b"shops.csv" in user.download("Save the scene")


def test_a_table_too_large_to_keep_is_noticed_at_once_and_missed_after_a_reload(browser):
    with serve((*APP, "--server.maxUploadSize=1")) as small:
        user = Visitor(browser, f"{small.url}/data").settle()
        user.upload("big.csv", b"x,y\n" + b"1,2\n3,5\n4,9\n" * 20_000)
        expect(user.page.locator(".ks-banner")).to_contain_text("too large for the browser")
        user.page.on("dialog", lambda dialog: dialog.accept())
        user.page.reload()
        expect(user.page.locator(".ks-banner")).to_contain_text("“big.csv” could not be kept")
        user.page.context.close()


def test_a_change_of_columns_keeps_the_choices_and_can_be_undone(visit):
    user = edited_upload(visit())
    user.click("More tools")
    user.click("Add")
    user.page.locator(".ks-frame").first.click()
    user.settle().click("Inspect")
    user.choose("k", "4")
    user.click("Standardize")
    user.click("Columns")
    user.page.locator(".st-key-columns input").press("Backspace")
    notes = shows(user, "198 rows").page.locator(".ks-small-print")
    expect(notes).to_contain_text("spend, visits: in their own units")
    user.choose("Columns", "size")
    expect(shows(user, "197 rows").page.locator(".ks-notice")).to_contain_text("keep 1 added point")
    assert user.board("board.panels[0].state.centers.length") == 4
    user.page.locator(".ks-h1").click()
    user.click("Undo this change")
    expect(notes).to_contain_text("spend, visits: in their own units")
    shows(user, "198 rows")


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_documented_reverse_proxy_with_a_path_prefix(browser, tmp_path):
    manual = (driver.ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with serve((*APP, "--server.allowedHosts=class.localhost")) as server:
        location = location.replace("http://127.0.0.1:8501", server.url)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
        (config := tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path / 'pid'}; events {{}} http {{ {folders}"
            f"access_log off; server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        with subprocess.Popen(["nginx", "-e", tmp_path / "log", "-c", config]) as proxy:
            try:
                while not driver.listens(port):
                    assert proxy.poll() is None, (tmp_path / "log").read_text()
                home = f"http://class.localhost:{port}/stability/"
                user = edited_upload(Visitor(browser, home).settle())
                user.page.mouse.move(*user.place(10))
                expect(user.page.locator(".ks-tip")).to_contain_text("(Shop 11)")
                user.click("Stream")
                user.page.reload()
                assert shows(user, "197 rows").board("board.panels[0].state.centers.length") == 8
                assert user.errors == []
                user.page.context.close()
            finally:
                proxy.kill()
