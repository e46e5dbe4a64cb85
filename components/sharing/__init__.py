"""Links, QR codes and embed snippets."""
