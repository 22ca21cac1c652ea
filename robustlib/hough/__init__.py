"""The Hough transform: every edge pixel votes for all the shapes that could pass through it.

An edge map has shape (height, width), and is nonzero on edges. x is the column and y the row.
A line is x cos θ + y sin θ = d, with its *angle* θ in [0, π) and its *offset* d in pixels.

`textbook` holds the algorithm as it is taught; `lines` and `circles` hold the detectors.
"""
