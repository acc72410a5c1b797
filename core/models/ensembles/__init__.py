"""The catalogue's ensembles: Bagging, RandomForest, AdaBoost, Vote and Stacking."""
