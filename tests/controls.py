"""Working the studio's and the widget's controls, as a user does."""

from contextlib import contextmanager

from browsing import canvas_pixels
from playwright.sync_api import expect
from waiting import PATIENCE

expect.set_options(timeout=1000 * PATIENCE)


@contextmanager
def visit(chromium, url, **options):
    options = {"viewport": {"width": 800, "height": 600}} | options
    with chromium.new_context(**options) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(url)
        expect(page.locator("#state")).not_to_be_empty()
        expect(page.locator("footer code")).not_to_be_empty()
        yield page
        assert not faults


def field(page, label):
    return page.get_by_label(label, exact=True).first


def enter(page, label, text):
    field(page, label).fill(text)
    page.keyboard.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def spot(locator, across, down=0.5):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def color_at(page, across, down=0.5):
    pixels = canvas_pixels(page.locator("canvas"))
    return tuple(pixels[int(down * len(pixels)), int(across * pixels.shape[1])][:3].tolist())
