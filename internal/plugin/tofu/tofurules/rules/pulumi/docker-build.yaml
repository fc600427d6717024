version: 1
evidence: model-labelled from what the types are
holdings: # an image is built from the program's own files
  none: [docker-build_image, docker-build_index]
secrets: [registries]
