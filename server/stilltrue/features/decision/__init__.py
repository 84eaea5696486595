"""Recording and listing decisions."""
