"""Which of a user's files a page gets, and in what form: only what can show."""
