"""Grade on other people's services: pull requests on GitHub and GitLab, Classroom 50 and Gradescope."""
