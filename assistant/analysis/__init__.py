"""The measures, forecasts and alerts of one corrected transcript."""
