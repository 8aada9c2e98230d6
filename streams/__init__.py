"""How messages and events travel: files, sockets, journals, brokers and pages."""
