"""Each command's options. Heavy imports wait inside the commands, so that --help is quick."""
