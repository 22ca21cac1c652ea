"""Fit models to data with outliers."""
