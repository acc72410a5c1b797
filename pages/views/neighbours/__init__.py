"""The sections of the Neighbours page. Each draws itself and returns its headline."""
