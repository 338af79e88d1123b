"""The API reference, from the docstrings of bootlib's public names."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

import bootlib as bl
from instructor.publishing import pages
from instructor.publishing.cells import div, fenced


def page() -> pages.Page:
    """The reference as a page of the site."""
    public = {f"bl.{name}": getattr(bl, name) for name in sorted(dir(bl), key=str.lower)}
    parts = ["# API reference", _markdown(bl)]
    for title, kind in [("Functions", FunctionType), ("Classes", type)]:
        parts.append(f"## {title}")
        parts += [_entry(name, thing) for name, thing in public.items() if isinstance(thing, kind)]
    for name, module in public.items():
        if inspect.ismodule(module):
            parts += [f"## `{name}`", _markdown(module)]
            parts += [_entry(f"{name}.{each}", thing) for each, thing in _functions(module)]
    return pages.make("reference", "\n\n".join(parts))


def _functions(module: ModuleType) -> Iterator[tuple[str, Any]]:
    for name, function in inspect.getmembers(module, inspect.isfunction):
        at_home = function.__module__ == module.__name__ and not name.startswith("_")
        if name in module.__all__ if hasattr(module, "__all__") else at_home:
            yield name, function


def _entry(name: str, thing: Any, level: int = 3) -> str:
    parts = [f"{'#' * level} `{name}`"]
    if callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Warning)):
        parts.append(fenced(name + _signature(thing), "python"))
    parts.append(_markdown(thing))
    if inspect.isclass(thing):
        for each, member in inspect.getmembers(thing):
            is_member = inspect.isfunction(member) or isinstance(member, property | cached_property)
            if is_member and not each.startswith("_"):
                parts.append(div(".member", _entry(f"{thing.__name__}.{each}", member, 4)))
    return "\n\n".join(parts)


def _signature(thing: Any) -> str:
    """As a student would type it: no annotations and no `self`."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in inspect.signature(thing).parameters.items()
        if name != "self" and not name.startswith("_")
    ]
    return re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def _markdown(thing: Any) -> str:
    """A NumPy-style docstring as Markdown."""
    parts = []
    for paragraph in (inspect.getdoc(thing) or "").split("\n\n"):
        section = re.match(r"(.+)\n-{3,}\n", paragraph)
        if section:
            parts.append(f"**{section[1]}**")
            paragraph = paragraph[section.end() :]
        if paragraph.startswith(">>>"):
            paragraph = fenced(paragraph, "python")
        elif section and section[1] in ("Parameters", "Attributes"):
            paragraph = re.sub(r"^(\S.*?)(?: : (.*))?$(\n +)?", _item, paragraph, flags=re.M)
        parts.append(paragraph)
    return "\n\n".join(parts)


def _item(line: re.Match[str]) -> str:
    name, rest, is_described_below = line.groups()
    if is_described_below:
        return f"- `{name}` ({rest}): " if rest else f"- `{name}`: "
    return f"- `{name}`: {rest or ''}"
