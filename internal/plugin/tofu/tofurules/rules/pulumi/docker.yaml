version: 1
evidence: model-labelled from what the types are
holdings: # a volume holds data, and so may a container, whose anonymous volumes go with it
  none: [docker_image, docker_remote_image, docker_registry_image, docker_tag, docker_network, docker_service_config, docker_buildx_builder]
locators:
  host: [DOCKER_HOST]
secrets: [registry_auth, key_material]
