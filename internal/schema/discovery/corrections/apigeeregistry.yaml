collections:
  projects.locations.apis.deployments.artifacts: {name: DeploymentArtifact}
  projects.locations.apis.versions.artifacts: {name: VersionArtifact}
