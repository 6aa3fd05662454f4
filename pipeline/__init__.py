"""The DVC stages: each reads params, calls the library and writes outputs."""
