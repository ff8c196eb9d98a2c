"""`machine`: measures this computer's caches, memory, branches and cores."""
