version: 1
evidence: model-labelled from what the types are
holdings: # its objects are copies of the program's own files
  none: ["*"]
