"""The sections of the Regression page. Each has `describe_result` and `render_section`."""
