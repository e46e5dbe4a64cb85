"""`make stub`: writes eigencut/__init__.pyi, so that editors see every declared parameter."""

import inspect
import re
from pathlib import Path
from textwrap import indent

import eigencut as ec
from eigencut.analysis.registry import get_declarations

STUB = Path(__file__).parents[1] / "eigencut" / "__init__.pyi"
_DOTTED = re.compile(r"\b((?:[a-z_]+\.)+)([A-Z]\w*)")


def build_stub() -> str:
    imports, functions = {"from typing import Any, Literal"}, []
    for name in ec.__all__:
        value = getattr(ec, name)
        if not get_declarations(name):
            imports.add(f"from {value.__module__} import {name} as {name}")
            continue
        signature = inspect.signature(value)
        parameters = [_elide_default(parameter) for parameter in signature.parameters.values()]
        source = re.sub(
            r"Optional\[(Literal\[.*?\])\]", r"\1 | None", str(signature.replace(parameters=parameters))
        )
        for module, kind in _DOTTED.findall(source):
            if kind not in ec.__all__ and module != "typing.":
                imports.add(f"from {module[:-1].replace('pandas.core.frame', 'pandas')} import {kind}")
        text = indent(f'"""{inspect.getdoc(value)}\n"""', "    ")
        source = _DOTTED.sub(r"\2", source).replace("Ellipsis", "...")
        functions.append(f"def {name}{source}:\n{text}")
    head = "# Written by `make stub` from the declarations.\n"
    return "\n".join([head, *sorted(imports), "\n__version__: str\n", *functions, ""])


def _elide_default(parameter: inspect.Parameter) -> inspect.Parameter:
    plain = parameter.default is parameter.empty or isinstance(parameter.default, str | int | float | None)
    return parameter if plain else parameter.replace(default=...)


if __name__ == "__main__":
    STUB.write_text(build_stub(), encoding="utf-8")
