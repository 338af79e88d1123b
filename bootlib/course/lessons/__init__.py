"""The course's exercises. Every module here is one lesson's, and is found automatically."""

import importlib
import pkgutil

from bootlib.course.registry import EXERCISES


def _load(lesson: str) -> list[str]:
    """Import one lesson's module and return the names of the exercises that it defines."""
    before = dict(EXERCISES)
    importlib.import_module(f"{__name__}.{lesson}")
    return [name for name in EXERCISES if EXERCISES[name] is not before.get(name)]


#: The exercises of each lesson, such as ``{"l01_ecdf": ["ecdf", ...], ...}``.
SHIPPED = {module.name: _load(module.name) for module in pkgutil.iter_modules(__path__)}
