"""Face data: sources, layouts, decoding, crops, splits and the demo set."""
