"""All that runs in a student's process. It imports nothing that knows a test or a solution."""
