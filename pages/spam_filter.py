from mlviz.lessons.spam_filter import LESSON
from mlviz.ui.lesson_page import lesson_page

lesson_page(LESSON)
