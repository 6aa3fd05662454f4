"""The experiments of the classic methods' talks, and the document task. Each module has `measure` and `report`."""
