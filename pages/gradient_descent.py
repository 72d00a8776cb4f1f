from mlviz.lessons.descent import LESSON
from mlviz.ui.lesson_page import lesson_page

lesson_page(LESSON)
