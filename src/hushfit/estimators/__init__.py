"""scikit-learn estimators. Those that find a formula can be saved as a model."""
