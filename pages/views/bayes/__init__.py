"""The sections of the Naive Bayes page. Each has `describe_result` and `render_section`."""
