"""Reading and writing text and pairs; tokens, splits and downloads."""
