"""From sound to messages. Models and numerical code are imported only in the child process."""
