types:
  Api:
    - evidence: discovery projects.locations.apis.patch
      maskPaths: [apiStyle, attributes, businessUnit, description, displayName, documentation, fingerprint, maturityLevel, owner,
        targetUser, team]
  Attribute:
    - evidence: discovery projects.locations.attributes.patch
      maskPaths: [allowedValues, cardinality, description, displayName]
  Curation:
    - evidence: discovery projects.locations.curations.patch
      maskPaths: [description, displayName]
    - evidence: terraform google_apihub_curation
      immutable: [endpoint]
  Dependency:
    - evidence: discovery projects.locations.dependencies.patch
      maskPaths: [description]
  Deployment:
    - evidence: discovery projects.locations.deployments.patch
      maskPaths: [attributes, deploymentType, description, displayName, documentation, endpoints, environment, managementUrl, resourceUri,
        slo, sourceEnvironment, sourceProject, sourceUri]
  ExternalApi:
    - evidence: discovery projects.locations.externalApis.patch
      maskPaths: [description, displayName, documentation, endpoints, paths]
  Spec:
    - evidence: discovery projects.locations.apis.versions.specs.patch
      maskPaths: [attributes, contents, displayName, lintResponse, sourceUri, specType]
  Version:
    - evidence: discovery projects.locations.apis.versions.patch
      maskPaths: [accreditation, attributes, compliance, deployments, description, displayName, documentation, lifecycle]
