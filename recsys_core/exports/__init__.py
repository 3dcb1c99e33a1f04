"""Results to take away: tables, the report, the settings file and the script."""
