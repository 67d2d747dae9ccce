"""The Clusters page: replay a clusterer, and look inside its clusters."""
