"""The benchmark workloads in other frameworks, and the means to time them."""
