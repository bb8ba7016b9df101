"""`make ports`: Vivant on other systems, from Debian on x86-64."""
