"""All that runs in the trusted process, which holds the master's tests."""
