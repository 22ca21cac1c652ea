"""How the tests call an answer in another process. Neither end takes code from a student."""
