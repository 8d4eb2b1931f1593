"""Record the README's animation from the real app: python -m scripts.animation"""

import io

from PIL import Image

from scripts.driver import ROOT, Visitor, chromium, serve

_DELETIONS = 9


def main() -> None:
    """Delete random airports on the first screen, and save the frames as a GIF."""
    frames, durations = [], []
    with serve() as server, chromium() as browser:
        user = Visitor(browser, server.url, viewport={"width": 1200, "height": 660}).settle()

        def keep(milliseconds: int) -> None:
            frames.append(Image.open(io.BytesIO(user.page.screenshot())).convert("RGB"))
            durations.append(milliseconds)

        keep(1_200)
        for _ in range(_DELETIONS):
            user.click("Delete a random point")
            user.page.wait_for_timeout(400)
            keep(1_100)
    palette = frames[-1].quantize(192, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    path = ROOT / "docs" / "playground.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    main()
