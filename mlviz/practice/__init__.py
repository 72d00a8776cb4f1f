"""Endless seeded problems, the marking of their answers, and printable sheets."""

from mlviz.practice.marking import Mark, Marking, mark
from mlviz.practice.parts import Problem
from mlviz.practice.printing import key_page, question_page, sheet
from mlviz.practice.topics import TOPICS, problem

__all__ = ["TOPICS", "Mark", "Marking", "Problem", "key_page", "mark", "problem", "question_page", "sheet"]
