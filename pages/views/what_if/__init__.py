"""The sections of the What-if page. Each draws itself and returns its headline."""
