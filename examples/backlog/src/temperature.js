// Conversions from degrees Celsius.
