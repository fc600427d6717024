version: 1
evidence: model-labelled from what the types are
holdings: # a command runs what the program itself says on a delete, and a copy is left where it is
  none: [command_local_command, command_remote_command, command_remote_copy_file, command_remote_copy_to_remote]
