"""Fonts for a page: cut down to the characters that can show, as tables of plain numbers."""
