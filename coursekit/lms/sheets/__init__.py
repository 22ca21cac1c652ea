"""Filling in a grade sheet.

`sheet` and `layouts` read it, `matching` finds the rows and the column, and `filling` writes.
"""
