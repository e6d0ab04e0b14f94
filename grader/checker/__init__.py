"""The code behind a student's `check`. It travels in the handout, so its imports are relative and reach no course."""
