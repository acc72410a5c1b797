"""Figures of ensembles: their members, their vote, boosting's weights and their scores."""
