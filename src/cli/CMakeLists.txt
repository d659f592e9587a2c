# The texelate command.
