"""Files -> samples, labels and names; and splits of them."""
