"""What a fit is put to: predictions, readings backwards and tests, as tables that every host can show."""
