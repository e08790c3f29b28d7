"""Keep the facts of a run, and draw no conclusion from them."""
