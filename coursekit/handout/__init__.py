"""What students receive in one week.

`units` reads the order of teaching, `usage` finds what a notebook needs of the library, `library`
strips the withheld tasks from it, `files` is the allow-list, and `command` writes the zip.
"""
