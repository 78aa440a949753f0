"""Experiments: their spec, runner, results, reports, presets and project file."""
