"""Edit and filter steps. A filter may run a method, so this package is above the methods."""
