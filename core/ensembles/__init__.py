"""Bagging and boosting over any base model. The catalogue's ensembles are in core.models.ensembles."""
