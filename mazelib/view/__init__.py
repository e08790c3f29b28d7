"""Pictures and widgets. They take a Trace and know no algorithm by name."""
