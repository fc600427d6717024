collections:
  projects.locations.apis.deployments.artifacts: {evidence: judgment, name: DeploymentArtifact}
  projects.locations.apis.versions.artifacts: {evidence: judgment, name: VersionArtifact}

holdings:
  evidence: judgment model-labelled
  data: [Api, Deployment, Instance, Spec, Version]
  none: [ApiArtifact, ApiVersionSpecArtifact, Artifact, DeploymentArtifact, VersionArtifact]
