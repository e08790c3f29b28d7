"""Try a student's answer, and name its mistake."""
