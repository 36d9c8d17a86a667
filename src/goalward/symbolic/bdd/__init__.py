"""Binary decision diagrams whose operations count their work, and can be paused."""
