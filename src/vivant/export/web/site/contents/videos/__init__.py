"""Videos for a page: which of their frames can show, and those encoded afresh."""
