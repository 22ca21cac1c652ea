"""The command line, with a module for each command.

A command imports its machinery only when it runs, so that `--help` is instant.
"""
