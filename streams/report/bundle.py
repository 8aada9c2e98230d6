"""Joins the dashboard's ES modules into one script, so that a report needs no other file.

It knows the two forms that those modules use: `import { a, b } from "./x.js";` and `export`
before a declaration.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    """The module and everything that it imports, each in a scope of its own."""
    names: dict[Path, str] = {}
    scopes: list[str] = []

    def include(path: Path) -> str:
        if path not in names:
            source = _IMPORT.sub(
                lambda found: f"const {found[1]} = {include((path.parent / found[2]).resolve())};",
                path.read_text("utf-8"),
            )
            exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
            body = _EXPORT.sub(r"\1", source)
            names[path] = f"module{len(names)}"
            scopes.append(f"const {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();")
        return names[path]

    include(entry)
    return "\n".join(scopes)
