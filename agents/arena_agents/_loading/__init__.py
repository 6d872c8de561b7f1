"""Finding built-in types, users' code and saved agents."""
