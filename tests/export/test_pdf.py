"""PDFs, as Poppler reads them."""

import io
import re
import urllib.request

import numpy as np
import pytest
from PIL import Image

from lsviz.errors import LsvizError
from lsviz.export.pdf import from_svg
from tests.export.office import poppler


def svg(inside):
    size = 'width="10.16cm" height="5.08cm" viewBox="0 0 384 192"'
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {size}>{inside}</svg>".encode()


def text(words, more=""):
    return (
        f'<text x="192" y="50" {more} style="font-family: Arial, sans-serif; font-size: 20px;">{words}</text>'
    )


def test_words_stay_text_in_fonts_that_the_file_holds():
    words = "Δθ, χ², µm, Åre, Győr, Łódź, Жук, 10⁻⁴ ℃"
    pdf = from_svg(svg(text(words.replace("Å", "A\u030a"), 'text-anchor="middle"')))
    assert poppler("pdftotext", pdf, "-").decode().strip() == words
    fonts = poppler("pdffonts", pdf).decode().splitlines()[2:]
    assert fonts and all("yes yes yes" in font for font in fonts)
    assert b"288 x 144 pts" in poppler("pdfinfo", pdf)


def test_each_line_is_centred_and_as_wide_as_in_arial():
    lines = "".join(
        f'<tspan class="line" dy="{dy}em" x="192" y="50">{w}</tspan>' for dy, w in ((0, "1"), (1.3, "1990"))
    )
    boxes = poppler("pdftotext", from_svg(svg(text(lines, 'text-anchor="middle"'))), "-", "-bbox").decode()
    ends = np.array(re.findall(r'xMin="(.*?)".*xMax="(.*?)"', boxes), dtype=float) / 0.75
    assert ends == pytest.approx(192 + 0.556 * 20 * np.array([[-0.5, 0.5], [-2, 2]]), abs=0.2)


def test_opacities_multiply():
    square = '<g style="opacity: 0.5"><path d="M0,0H384V192H0Z" style="opacity: 1; fill-opacity: 0.5"/></g>'
    drawn = Image.open(io.BytesIO(poppler("pdftoppm", from_svg(svg(square)), "-gray")))
    assert drawn.getpixel((50, 50)) == pytest.approx(0.75 * 255, abs=2)


@pytest.mark.parametrize("words", ["温度", "שלום"])
def test_letters_that_would_come_out_wrong_are_refused(words):
    with pytest.raises(LsvizError, match="Download the SVG"):
        from_svg(svg(text(words)))


def test_nothing_that_the_svg_names_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(urllib.request.OpenerDirector, "open", lambda *_, **__: pytest.fail("fetched"))
    Image.new("RGB", (4, 4)).save(path := tmp_path / "own.png")
    named = [svg(f'<image width="9" height="9" xlink:href="{link}"/>') for link in (path, path.as_uri())]
    entity = f'<!DOCTYPE svg [<!ENTITY own SYSTEM "{path.as_uri()}">]>'.encode() + svg(text("&own;"))
    for bad in (*named, entity, b"not a picture", b"<svg/>", b"\xff"):
        with pytest.raises(LsvizError, match="could not be made"):
            from_svg(bad)
