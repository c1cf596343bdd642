"""The player's scripts and styles as single texts, for hosts that cannot serve a folder."""

import posixpath
import re
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{.*?\}) from "(.+?)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:class|const|function) (\w+))", re.MULTILINE)
_SHEETS = ("answer_tables", "answers", "board", "controls", "equation", "passages", "table", "teach")


def web_file(path: str) -> str:
    return files("lsviz").joinpath("web", path).read_text(encoding="utf-8")


def styles() -> str:
    return "".join([*(web_file(f"styles/{name}.css") for name in _SHEETS), web_file("player/player.css")])


def script(entry: str = "player/player.js") -> str:
    """An expression whose value is what that module exports. Modules import and export only by name."""
    modules: dict[str, str] = {}

    def link(path: str) -> str:
        if path not in modules:
            folder, source = posixpath.dirname(path), web_file(path)
            names = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _IMPORT.sub(
                lambda line: f"const {line[1]} = {link(posixpath.normpath(f'{folder}/{line[2]}'))};",
                _EXPORT.sub(r"\1", source),
            )
            modules[path] = f'modules["{path}"] = (() => {{\n{body}\nreturn {{ {names} }};\n}})();\n'
        return f'modules["{path}"]'

    result = link(entry)
    linked = "".join(modules.values())
    return f'(() => {{\n"use strict";\nconst modules = {{}};\n{linked}return {result};\n}})()'
