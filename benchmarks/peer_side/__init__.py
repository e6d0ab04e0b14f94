"""Code that runs in the peers' environment, where `grader` is not installed."""
