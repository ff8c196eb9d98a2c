"""Pure statistics: samples in, decisions out."""
