"""The sections of the Rule learners page."""
