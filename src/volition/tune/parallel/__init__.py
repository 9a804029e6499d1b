"""Share work among processes or a Dask cluster."""
