"""The Dataset tab: browse, crop, label and split."""
