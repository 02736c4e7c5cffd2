"""Does a command's work over many specs. The only code that writes to the user's tree."""
