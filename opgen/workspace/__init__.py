"""What every command needs: finding specs and their settings, the cache, records and worker processes."""
