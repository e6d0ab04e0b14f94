"""What runs inside a kernel, beside the student's code. Nothing here knows an expected value."""
