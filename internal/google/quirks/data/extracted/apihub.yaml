types:
  Api:
    evidence: discovery projects.locations.apis.patch
    update:
      paths: [apiStyle, attributes, businessUnit, description, displayName, documentation, fingerprint, maturityLevel, owner, targetUser,
        team]
  Attribute:
    evidence: discovery projects.locations.attributes.patch
    update: {paths: [allowedValues, cardinality, description, displayName]}
  Curation:
    evidence: discovery projects.locations.curations.patch
    update: {paths: [description, displayName]}
    also:
      - evidence: terraform google_apihub_curation
        immutable: [endpoint]
  Dependency:
    evidence: discovery projects.locations.dependencies.patch
    update: {paths: [description]}
  Deployment:
    evidence: discovery projects.locations.deployments.patch
    update:
      paths: [attributes, deploymentType, description, displayName, documentation, endpoints, environment, managementUrl, resourceUri,
        slo, sourceEnvironment, sourceProject, sourceUri]
  ExternalApi:
    evidence: discovery projects.locations.externalApis.patch
    update: {paths: [description, displayName, documentation, endpoints, paths]}
  Instance:
    evidence: terraform google_apihub_plugin_instance
    outputOnly: ["actions[*].hubInstanceAction"]
  Spec:
    evidence: discovery projects.locations.apis.versions.specs.patch
    update: {paths: [attributes, contents, displayName, lintResponse, sourceUri, specType]}
  Version:
    evidence: discovery projects.locations.apis.versions.patch
    update: {paths: [accreditation, attributes, compliance, deployments, description, displayName, documentation, lifecycle]}
