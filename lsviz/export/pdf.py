"""The picture's SVG as a PDF of the same size, with its lines as lines and its words as text.

The SVG comes from a browser, so nothing that it names is read: no file, no address and no entity.
"""

import base64
import re
import unicodedata
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from fpdf import FPDF
from fpdf.enums import ResourceAccessPolicy
from fpdf.errors import FPDFException
from fpdf.fonts import TTFFont

from lsviz.errors import LsvizError

_SVG = "{http://www.w3.org/2000/svg}"
_DRAWN = {_SVG + name for name in "svg g defs clipPath path rect circle line image text tspan".split()}  # noqa: SIM905
_POINTS = 72 / 2.54  # In a centimetre.
_SIDES = ("width", "height")
_PNG = "data:image/png;base64,"
_MOST_PIXELS = 32_000_000  # In all of its bitmaps, which are unpacked here.
_FONTS = Path(__file__).with_name("fonts")
# The first has Arial's widths, in which the picture was laid out. The second has the signs that it lacks.
_FACES = (("main", "", "LiberationSans-Regular"), ("main", "B", "LiberationSans-Bold"))
_SPARE = (("spare", "", "DejaVuSans"), ("spare", "B", "DejaVuSans"))
_FAULTS = (SyntaxError, FPDFException, ArithmeticError, LookupError, OSError, RecursionError, ValueError)
_INSTEAD = "Download the SVG or the PNG instead."


def from_svg(svg: bytes) -> bytes:
    try:
        root = _read(svg)
        width, height = (_POINTS * float(root.attrib[side].removesuffix("cm")) for side in _SIDES)
        pdf = FPDF(unit="pt", format=(width, height))
        pdf.resource_access_policy = ResourceAccessPolicy.NONE
        pdf.add_page()
        _restyle(root, 1)
        _separate_lines(root)
        _set_in_fonts(root, pdf)
        pdf.image(ElementTree.tostring(root, xml_declaration=True), 0, 0, width, height)
        return bytes(pdf.output())
    except LsvizError:
        raise
    except _FAULTS:
        raise LsvizError(f"This picture could not be made into a PDF. {_INSTEAD}") from None


def _read(svg: bytes) -> Element:
    text = svg.decode()
    if "<!" in text:
        raise ValueError("it declares entities")
    root = ElementTree.fromstring(text)
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag in _DRAWN]
    links = (value for node in root.iter() for name, value in node.items() if name.endswith("href"))
    if sum(map(_pixels, links)) > _MOST_PIXELS:
        raise ValueError("its bitmaps are too large")
    return root


def _pixels(link: str) -> int:
    header = base64.b64decode(link[len(_PNG) :][:32]) if link.startswith(_PNG) else b""
    if not header.startswith(b"\x89PNG"):
        raise ValueError("it holds a link that is not a PNG's own bytes")
    return int.from_bytes(header[16:20]) * int.from_bytes(header[20:24])


def _restyle(node: Element, opacity: float) -> None:
    """fpdf2 takes a px for ¾ of the drawing's own unit, and lets an `opacity` overrule that of the fill."""
    pairs = (rule.partition(":") for rule in re.sub(r"(?<=\d)px", "", node.get("style", "")).split(";"))
    style = {name.strip(): value.strip() for name, _, value in pairs if value}
    opacity *= float(style.pop("opacity", 1))
    if not len(node):
        style |= {
            name: str(opacity * float(style.get(name, 1))) for name in ("fill-opacity", "stroke-opacity")
        }
    node.set("style", "; ".join(f"{name}: {value}" for name, value in style.items()))
    for child in node:
        _restyle(child, opacity)


def _separate_lines(root: Element) -> None:
    """fpdf2 centres a text only if no part of it has a place of its own, as each of Plotly's lines has."""
    for parent in list(root.iter()):
        parent[:] = [line for child in parent for line in _lines(child)]


def _lines(text: Element) -> list[Element]:
    if text.tag != f"{_SVG}text" or not len(text) or any(span.get("class") != "line" for span in text):
        return [text]
    lines = []
    for span in text:
        line = Element(text.tag, text.attrib | {"dy": span.attrib.pop("dy", "0")})
        line.text, line[:] = span.text, list(span)
        lines.append(line)
    return lines


def _set_in_fonts(root: Element, pdf: FPDF) -> None:
    """Each run of letters goes in a tspan that names a font which has them."""
    texts = list(root.iter(f"{_SVG}text"))
    letters = {letter for text in texts for part in text.itertext() for letter in _printed(part)}
    spare = letters - _add_fonts(pdf, _FACES)
    missing = spare - _add_fonts(pdf, _SPARE) if spare else set()
    missing |= {letter for letter in letters if unicodedata.bidirectional(letter) in ("R", "AL")}
    if missing:
        raise LsvizError(
            f"A PDF can hold Latin, Greek and Cyrillic letters, but not {min(missing)}. {_INSTEAD}"
        )

    def runs(words: str | None) -> list[Element]:
        spans = []
        for is_spare, run in groupby(_printed(words or ""), spare.__contains__):
            spans.append(Element(f"{_SVG}tspan", style=f"font-family: {'spare' if is_spare else 'main'}"))
            spans[-1].text = "".join(run)
        return spans

    for node in [each for text in texts for each in text.iter()]:
        node.set("style", re.sub(r"font-family:[^;]*", "font-family: main", node.get("style", "")))
        children = runs(node.text)
        for child in node:
            children += [child, *runs(child.tail)]
            child.tail = None
        node.text, node[:] = None, children


def _add_fonts(pdf: FPDF, faces: tuple[tuple[str, str, str], ...]) -> set[str]:
    """Returns the letters that they have."""
    for family, style, name in faces:
        pdf.add_font(family, style, _FONTS / f"{name}.ttf")
    font = pdf.fonts[faces[0][0]]
    assert isinstance(font, TTFFont)
    return set(map(chr, font.cmap))


def _printed(words: str) -> str:
    """With each accent joined to its letter, and without the marks that take no room."""
    spaced = re.sub(r"[\t\n\r]", " ", unicodedata.normalize("NFC", words))
    return "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cf", "Cc"))
