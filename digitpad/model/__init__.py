"""All that using a model needs: its arrays, calibration, validation and the store."""
