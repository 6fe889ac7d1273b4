"""What earlier releases stored, and the means to capture it. See README.md."""
