"""Solving `A @ coef ≈ b`: by least squares, with a penalty, or by least absolute deviations.

`A` has shape (n, p), one row for each observation, and `b` has shape (n,). There is no implicit
intercept: give `A` a column of ones. A penalty is added to the plain sum of squares.
"""
