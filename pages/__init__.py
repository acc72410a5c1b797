"""One thin file a page: read widgets, call core, show the result."""
