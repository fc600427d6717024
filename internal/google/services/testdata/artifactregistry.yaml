standard repository:
  - declare:
      images artifactregistry/v1:Repository:
        format: DOCKER
        description: images
        dockerConfig: {immutableTags: true}
        cleanupPolicies: {old: {id: old, action: DELETE, condition: {olderThan: 2592000s}}}
    calls: [repositories.create]
    holds: {images: {mode: STANDARD_REPOSITORY, registryUri: "*"}}
  - set: {images.mode: STANDARD_REPOSITORY}
    calls: []
  - set: {images.mode: null}
    calls: []
  - set: {images.dockerConfig.immutableTags: false, images.cleanupPolicies: {recent: {id: recent, action: KEEP, mostRecentVersions: {keepCount: 5}}}}
    plan: [update images cleanupPolicies.old cleanupPolicies.recent dockerConfig.immutableTags]
    calls: [repositories.patch]
    holds: {images: {description: images, cleanupPolicies: {old: null, recent: {action: KEEP}}}}
  - drift: {images: {description: other}}
    plan: [update images description]
    holds: {images: {description: images}}
  - set: {images.format: NPM, images.dockerConfig: null}
    plan: [replace images format]
    warns: every image and package
    calls: [repositories.create, repositories.delete]

remote repository:
  - declare:
      mirror artifactregistry/v1:Repository:
        format: DOCKER
        mode: REMOTE_REPOSITORY
        remoteRepositoryConfig:
          commonRepository: {uri: "https://registry.example.com"}
          upstreamCredentials: {usernamePasswordCredentials: {username: ci, passwordSecretVersion: projects/demo/secrets/s/versions/1}}
  - set: {mirror.remoteRepositoryConfig.upstreamCredentials.usernamePasswordCredentials.passwordSecretVersion: projects/demo/secrets/s/versions/2}
    plan: [update mirror remoteRepositoryConfig.upstreamCredentials.usernamePasswordCredentials.passwordSecretVersion]
    holds: {mirror: {remoteRepositoryConfig: {upstreamCredentials: {usernamePasswordCredentials: {username: ci, passwordSecretVersion: "*/2"}}}}}
  - set: {mirror.remoteRepositoryConfig.commonRepository.uri: "https://registry.example.org"}
    plan: [replace mirror remoteRepositoryConfig.commonRepository.uri]
