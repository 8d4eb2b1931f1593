"""A researcher's own method, from the command line to the board, in a real browser."""

from playwright.sync_api import expect

from scripts import driver

EXAMPLE = (driver.ROOT / "examples/median_cuts.py").read_text(encoding="utf-8")
NOISY = "def f(X, k, rng):\n    return (X[:, 0] > -100).astype(int) - 1\n"


def test_a_method_file_is_shown_reloaded_and_survived(browser, tmp_path):
    (path := tmp_path / "mine.py").write_text(EXAMPLE)
    with driver.serve((*driver.APP, "--method", str(path), "--time-limit", "4")) as server:
        user = driver.Visitor(browser, server.url).settle()
        page, message = user.page, user.page.locator(".ks-message").last
        user.click("Delete a random point")
        assert user.board("new Set(board.panels[1].state.labels).size") == 9  # and the deleted row
        expect(page.locator(".st-key-comparison")).to_contain_text("0 of 20")

        path.write_text(NOISY)
        expect(page.locator(".ks-title").last).to_contain_text("noise, in grey", timeout=20_000)
        path.write_text("def f(X, k, rng):\n    while True: pass\n")
        expect(page.locator(".ks-busy")).to_have_count(1, timeout=20_000)
        user.control("Delete a random point").click()  # the page works while the method hangs
        expect(page.locator(".ks-note").first).to_contain_text("in 2 edits")
        expect(message).to_contain_text("mine.py was stopped after 4 seconds", timeout=20_000)
        path.write_text(EXAMPLE)
        expect(page.locator(".ks-note").last).to_contain_text("in 2 edits", timeout=20_000)
        assert (user.errors, "Traceback" in server.log()) == ([], False)
