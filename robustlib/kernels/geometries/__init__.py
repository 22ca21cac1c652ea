"""The formulas of each built-in model, for one sample or one row, which `loops` runs over the data.

A geometry is a module with `PARAMETER_COUNT` and four functions:

- `solve` fits a minimal sample, and tells whether it is worth scoring. If not, it has written
  either all the parameters or none: `median_search` gives the former a chance.
- `squared_error` measures one row.
- `normal_equations` linearises a weighted fit.
- `step` solves those equations for better parameters.

In a search, lengths are measured in thresholds. `motions` holds what several maps share.
"""
