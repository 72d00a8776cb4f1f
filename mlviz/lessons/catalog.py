"""The course: every module of this package that declares a LESSON, in order."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import mlviz.lessons
from mlviz.lessons.lesson import Lesson
from mlviz.paths import APP_ROOT


@cache
def lessons() -> dict[str, Lesson]:
    modules = [
        import_module(f"mlviz.lessons.{module.name}") for module in iter_modules(mlviz.lessons.__path__)
    ]
    found = [module.LESSON for module in modules if hasattr(module, "LESSON")]
    return {lesson.path: lesson for lesson in sorted(found, key=lambda lesson: lesson.order)}


def picture_of(lesson: Lesson) -> Path:
    """`make pictures` draws these from the lessons themselves."""
    return APP_ROOT / "pages" / "pictures" / f"{lesson.path}.png"
