"""Tables and figures, described once and written in many formats."""
