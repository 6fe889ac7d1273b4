"""The golden files, and the cluster in memory that they are made on. See README.md."""
