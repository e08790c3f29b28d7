"""Record what a program does. The package `interpret` draws conclusions from that."""
