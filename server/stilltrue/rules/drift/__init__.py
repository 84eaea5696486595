"""What the rules of code against notes share, and how each finds its breaches."""
