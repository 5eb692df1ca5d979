"""Adding, removing and checking, on this machine or on a cluster."""
