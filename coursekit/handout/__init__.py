"""What students receive in one week.

`usage` finds what a notebook needs of the library, `week` strips the withheld tasks from it, and
`writing` puts that in a zip with the rest of the allow-list.
"""
