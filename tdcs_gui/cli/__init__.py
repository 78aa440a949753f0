"""The `tdcs` command."""
