"""What `generate` may write in the output folder, and writing it."""
