"""What the docs say, as plain values with the place where each stands."""
