"""A check from end to end: choose files, run rules, judge claims, apply the settings."""
