"""A loaded SVG file opens and fetches nothing, though resvg would follow its links."""

import gzip
import io
import os
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import PIL.Image
import pytest
import resvg_py
from artwork import by_resvg, data_address, patch
from fonts import drawn_font

import vivant as v

OPEN = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    ' xmlns:other="http://www.w3.org/1999/xlink" width="40" height="40">'
)
# Only resvg can draw with this.
FILTER = '<filter id="f"><feComponentTransfer/></filter>'


@pytest.fixture
def server():
    class Noting(BaseHTTPRequestHandler):
        def handle(self):
            server.visits += 1

    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        server.visits = 0
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def links_to(address):
    image = f'<image width="40" height="40" href="{address}"/>'
    inner = f"{OPEN}{image}</svg>".encode()
    sized = '<image width="40" height="40" {}="{}"/>'.format
    return [
        image,
        *(sized(name, address) for name in ("xlink:href", "other:href")),
        f'<image width="40" height="40" href="#f" xlink:href="{address}"/>',
        *(sized("href", data_address(inner, kind)) for kind in ("image/svg+xml", "text/plain")),
        sized("href", data_address(gzip.compress(inner), "image/svg+xml")),
        f'<filter id="g"><feImage href="{address}"/></filter><circle r="40" filter="url(#g)"/>',
        f'<pattern id="p" width=".5" height=".5">{image}</pattern><circle r="40" fill="url(#p)"/>',
        f'<use href="{address}#it"/><circle r="9" fill="url({address}#it)" mask="url({address})"/>',
        f'<image width="40" height="40"><set attributeName="href" to="{address}"/></image>',
        f'<image width="40" height="40" style="href:{address}"/>',
        f'<style>@import "{address}"; @font-face {{ font-family: a; src: url({address}) }}</style>'
        '<text y="9" font-family="a">cod</text>',
        f"""<text y="9" class='"&gt;{image.replace("<", "&lt;")}'><![CDATA[{image}]]></text>""",
    ]


def is_magenta(pixels):
    return (np.asarray(pixels).astype(int) @ (1, -1, 1, 1) > 600).any()


@pytest.mark.filterwarnings("ignore:.*is drawn without")
def test_no_link_is_followed(tmp_path, server, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patch("magenta").save(private := tmp_path / "private.png")
    plain = resvg_py.svg_to_bytes(f"{OPEN}{links_to(private)[0]}</svg>")
    assert is_magenta(PIL.Image.open(io.BytesIO(plain)))
    os.utime(private, (1, private.stat().st_mtime))

    addresses = private, private.name, private.as_uri(), f"http://127.0.0.1:{server.server_port}/a"
    for n, body in enumerate(each for address in addresses for each in links_to(address)):
        file = tmp_path / f"{n}.svg"
        file.write_text(f'{OPEN}{FILTER}<g filter="url(#f)"><circle r="1"/>{body}</g></svg>')
        art = v.load_svg(file)
        assert not is_magenta(v.rasterize(art.picture, (40, 40))), body
        (source,) = by_resvg(art.picture)
        markup = re.sub(">[^<]*", ">", "".join(source.markup))
        assert all(it.startswith(("#", "data:")) for it in re.findall('href="(.*?)"', markup))
    assert (server.visits, private.stat().st_atime) == (0, 1)


@pytest.mark.filterwarnings("ignore:.*is drawn without")
def test_no_link_in_a_font_is_followed(tmp_path):
    patch("magenta").save(private := tmp_path / "private.png")
    os.utime(private, (1, private.stat().st_mtime))
    glyph = f'<g id="glyph2"><image y="-900" width="900" height="900" href="{private}"/></g>'
    font = drawn_font(tmp_path / "bars.ttf", f"{OPEN}{glyph}</svg>")
    text = '<text y="40" font-size="40" font-family="Bars" filter="url(#f)">a</text>'
    (file := tmp_path / "art.svg").write_text(f"{OPEN}{FILTER}{text}</svg>")
    for picture in (v.text("a", (0, 40), 40, font=font), v.load_svg(file).picture):
        assert not is_magenta(v.rasterize(picture, (40, 40)))
    assert private.stat().st_atime == 1
