"""Signatures and docstrings made from the declarations, for `help()` and for completion."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from textwrap import fill
from typing import Any, Literal

from ..declarations import Family, Method, Parameter

_TYPES = {"int": int, "float": float, "bool": bool, "text": str, "column": str, "node": object}
_LINE_WIDTH = 100


@cache
def attach_docs(
    function: Callable[..., Any], family: Family[Any] | None, extra: tuple[Parameter, ...]
) -> None:
    """Replace `**parameters` in the signature and docstring by `extra` and those of `family`."""
    declared: dict[str, list[Parameter]] = {}
    parameters = list(family.parameters if family else ())
    if family and family.selector.name not in (original := inspect.signature(function).parameters):
        parameters[0] = replace(family.selector, name=next(iter(original)))  # as `generate` takes a name
    for parameter in dict.fromkeys((*parameters, *extra)):
        declared.setdefault(parameter.name, []).append(parameter)
    signature = _build_signature(inspect.signature(function), declared)
    text, _, example = (inspect.getdoc(function) or "").partition("\n\n>>>")
    sections = {
        "Methods": map(_format_method, family or ()),
        "Parameters": (
            _format_parameter(signature.parameters[name], variants, family)
            for name, variants in declared.items()
        ),
        "Examples": [f">>>{example}"] if example else [],
    }
    parts = [
        f"{title}\n{'-' * len(title)}\n{body}"
        for title, lines in sections.items()
        if (body := "\n".join(lines))
    ]
    function.__signature__, function.__doc__ = signature, "\n\n".join([text, *parts])  # type: ignore[attr-defined]


def _build_signature(original: inspect.Signature, declared: dict[str, list[Parameter]]) -> inspect.Signature:
    named = {name: item for name, item in original.parameters.items() if item.kind is not item.VAR_KEYWORD}
    if "graph" in named:  # whatever `load` takes
        named["graph"] = named["graph"].replace(annotation=Any)
    for name, variants in declared.items():
        if name not in named:  # where the methods' defaults differ, None stands for each one's own
            default = variants[0].default if len({item.default for item in variants}) == 1 else None
            named[name] = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
        if variants[0].choices or named[name].annotation is inspect.Parameter.empty:
            annotation = _build_annotation(variants, named[name].default is None)
            named[name] = named[name].replace(annotation=annotation)
    return original.replace(parameters=list(named.values()))


def _build_annotation(variants: Sequence[Parameter], optional: bool) -> Any:
    choices = tuple(dict.fromkeys(choice for variant in variants for choice in variant.choices))
    kind: Any = Literal[choices] if choices else _TYPES[variants[0].kind]
    return kind | None if optional and kind is not object else kind


def _format_method(method: Method[Any]) -> str:
    return f"{method.name} : {method.formula}\n{_wrap_indented(method.meaning)}"


def _format_parameter(
    parameter: inspect.Parameter, variants: Sequence[Parameter], family: Family[Any] | None
) -> str:
    kind = ", ".join(dict.fromkeys(repr(choice) for variant in variants for choice in variant.choices))
    default = "" if parameter.default is parameter.empty else f", default {parameter.default!r}"
    heading = f"{parameter.name} : {kind or variants[0].kind}{default}"
    lines = [fill(heading, _LINE_WIDTH, subsequent_indent=" " * 8)]
    for variant in variants:
        methods = [method.name for method in family or () if variant in method.parameters]
        text = variant.help or f"{variant.title}."
        if family and 0 < len(methods) < len(family.selector.choices):
            differs = f", with the default {variant.default!r}" * (variant.default != parameter.default)
            text += f" For {', '.join(methods)}{differs}."
        lines.append(_wrap_indented(text))
    return "\n".join(lines)


def _wrap_indented(text: str) -> str:
    return fill(text, _LINE_WIDTH, initial_indent="    ", subsequent_indent="    ")
