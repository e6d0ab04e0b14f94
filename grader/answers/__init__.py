"""What crosses between the grader and a kernel: inputs go in, and plain data comes out."""
