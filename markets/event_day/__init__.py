"""An event as an experiment: presets, random assignment, copies, and what staff do while it runs."""
