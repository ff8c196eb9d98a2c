"""What this computer has: its cores and caches, and the leases on them."""
