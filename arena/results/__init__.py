"""Tables and findings, which an analysis declares once and the terminal and the page render."""
