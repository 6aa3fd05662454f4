"""The formats that pairs come in. `opening.open_pairs` reads them all, and `writing.open_writer` writes them."""
