"""The journal that several servers share, on NATS JetStream."""
