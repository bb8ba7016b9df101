"""From roots in memory to all that they can reach: functions, classes and frozen values."""
