"""Skia's pages, made into one that has an exact size and layers. Skia can write neither.

The result is an incremental update (ISO 32000, 7.5.6): new objects after the old file.
"""

import re
from collections.abc import Sequence

from vivant.geometry.box import Bounds

_PAGE = re.compile(rb"\n(\d+) 0 obj\n<</Type /Page\n(.*?)/Contents (\d+ 0 R)", re.DOTALL)
_TRAILER = re.compile(rb"<</Size (\d+)\s+/Root (\d+) 0 R(.*)>>\s+startxref\s+(\d+)", re.DOTALL)
_RESOURCES = b"ExtGState", b"Font", b"Pattern", b"XObject"


def as_one_page(pdf: bytes, names: Sequence[str | None], box: Bounds) -> bytes:
    """Its pages, painted over each other within `box`. Those that have names become layers."""
    trailer = _TRAILER.search(pdf, pdf.rindex(b"trailer"))
    assert trailer
    first, root, objects = int(trailer[1]), int(trailer[2]), list[bytes]()

    def add(body: bytes) -> bytes:
        objects.append(body)
        return b"%d 0 R" % (first + len(objects) - 1)

    def stream(operators: bytes) -> bytes:
        return add(b"<</Length %d>> stream\n%b\nendstream" % (len(operators), operators))

    layers = {
        name: add(b"<</Type /OCG /Name <FEFF%b>>>" % _hexadecimal(name))
        for name in dict.fromkeys(names)
        if name is not None
    }
    pages = sorted(_PAGE.findall(pdf), key=lambda page: int(page[0]))
    contents: list[bytes] = []
    for name, (_, _, content) in zip(names, pages, strict=True):
        opening = b"/Art BMC" if name is None else b"/OC /L%b BDC" % layers[name].split()[0]
        contents += stream(opening + b" q"), content, stream(b"Q EMC")
    # Skia names each resource by its object's number, so those of different pages never clash.
    resources = {
        kind: dict.fromkeys(
            entry
            for _, head, _ in pages
            for listed in re.findall(rb"/%b <<(.*?)>>" % kind, head, re.DOTALL)
            for entry in listed.splitlines()
        )
        for kind in _RESOURCES
    }
    resources[b"Properties"] = {b"/L%b %b" % (it.split()[0], it): None for it in layers.values()}
    listed = b"".join(b"/%b <<%b>>" % (kind, b" ".join(own)) for kind, own in resources.items())
    page = add(
        b"<</Type /Page /Parent %d 0 R /MediaBox [%.4f %.4f %.4f %.4f] /Resources <<%b>>"
        b" /Contents [%b]>>" % (first + len(objects) + 1, *box, listed, b" ".join(contents))
    )
    tree = add(b"<</Type /Pages /Count 1 /Kids [%b]>>" % page)
    topmost_first = b" ".join(reversed(layers.values()))
    options = b"/Version /1.5 /OCProperties <</OCGs [%b] /D <</Order [%b]>>>>" % (
        (topmost_first,) * 2
    )
    catalog = b"<</Type /Catalog /Pages %b %b>>" % (tree, options * bool(layers))

    update, table = bytearray(pdf + b"\n"), b"xref\n0 1\n0000000000 65535 f \n"
    for number, body in [(root, catalog), *enumerate(objects, first)]:
        table += b"%d 1\n%010d 00000 n \n" % (number, len(update))
        update += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    fields = first + len(objects), root, trailer[3], trailer[4], len(update)
    ending = b"trailer\n<</Size %d /Root %d 0 R%b /Prev %b>>\nstartxref\n%d\n%%%%EOF\n" % fields
    return bytes(update + table + ending)


def _hexadecimal(text: str) -> bytes:
    return text.encode("utf-16-be", "replace").hex().encode()
