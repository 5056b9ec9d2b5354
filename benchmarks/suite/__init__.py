"""What the workloads share: measuring, and reporting."""
