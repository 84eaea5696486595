"""Code against notes."""

RULES = ("dependency-drift", "naming-drift", "pattern-drift", "scope-drift", "style-drift", "version-drift")
