"""`import --update`: merges what changed in operators' files into their specs. It writes specs and their records."""
