"""The front end that the notebook widget and the exported page share."""
