"""The built-in models. Each is a thin class around a function that returns plain arrays."""
