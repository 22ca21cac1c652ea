"""Robust estimation with no threshold: M-estimators and least median of squares.

Read `losses`, `scale` and `reweighting` first, then `least_median`.
"""
