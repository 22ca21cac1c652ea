"""The Hough transform: every edge pixel votes for all the shapes that could pass through it.

An edge map has shape (height, width), and is nonzero on edges. x is the column and y the row.
A line is x cos θ + y sin θ = d, with its *angle* θ in [0, π) and its *offset* d in pixels.

`textbook` holds the algorithm as it is taught; `lines` and `circles` hold the detectors.
The taught vote is plain NumPy, since lectures show it and homework 8 has students write it. The
detectors vote in kernels, which a test holds to the same counts.
"""
