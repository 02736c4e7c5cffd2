"""Finds disagreements among the hand-written files of one operator folder."""
