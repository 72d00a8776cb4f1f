"""A lesson as files: a worked solution, a spreadsheet, a GIF, or a whole static site."""
