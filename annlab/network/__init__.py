"""Neural networks and the rules by which they learn."""
