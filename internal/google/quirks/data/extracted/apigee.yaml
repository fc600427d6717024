types:
  ApiEntry:
    evidence: terraform google_apigee_environment_keyvaluemaps_entries
    immutable: [value]
  ApiProduct:
    evidence: terraform google_apigee_api_product
    immutable: [space]
    outputOnly: [createdAt, lastModifiedAt]
    unordered: [attributes, apiResources, environments, proxies, operationGroup.operationConfigs,
      "operationGroup.operationConfigs[*].operations[*].methods", "operationGroup.operationConfigs[*].attributes",
      graphqlOperationGroup.operationConfigs, "graphqlOperationGroup.operationConfigs[*].operations",
      "graphqlOperationGroup.operationConfigs[*].operations[*].operationTypes", "graphqlOperationGroup.operationConfigs[*].attributes",
      grpcOperationGroup.operationConfigs, "grpcOperationGroup.operationConfigs[*].methods",
      "grpcOperationGroup.operationConfigs[*].attributes"]
    not:
      required: ["operationGroup.operationConfigs[*].apiSource", "operationGroup.operationConfigs[*].operations[*].resource",
        "operationGroup.operationConfigs[*].quota.limit", "operationGroup.operationConfigs[*].quota.interval",
        "graphqlOperationGroup.operationConfigs[*].apiSource", "graphqlOperationGroup.operationConfigs[*].operations[*].operationTypes",
        "graphqlOperationGroup.operationConfigs[*].quota.limit", "graphqlOperationGroup.operationConfigs[*].quota.interval",
        "grpcOperationGroup.operationConfigs[*].apiSource", "grpcOperationGroup.operationConfigs[*].quota.limit",
        "grpcOperationGroup.operationConfigs[*].quota.interval", "grpcOperationGroup.operationConfigs[*].service"]
  AppGroupApp:
    evidence: terraform google_apigee_developer_app
    secret: ["credentials[*].consumerSecret"]
  Appgroup:
    evidence: terraform google_apigee_app_group
    outputOnly: [organization]
  Datastore:
    evidence: terraform google_apigee_datastore
    immutable: [targetType]
  DeveloperApp:
    evidence: terraform google_apigee_developer_app
    immutable: [appFamily, keyExpiresIn, status]
    outputOnly: [appId]
    secret: ["credentials[*].consumerSecret"]
    sticky: [appFamily, status]
    unordered: [apiProducts, scopes]
  Entry:
    evidence: terraform google_apigee_environment_keyvaluemaps_entries
    immutable: [value]
  Envgroup:
    evidence: terraform google_apigee_envgroup
    not: {required: [hostnames]}
  Environment:
    evidence: terraform google_apigee_environment
    immutable: [deploymentType, apiProxyType]
    sticky: [deploymentType, apiProxyType]
  EnvironmentEntry:
    evidence: terraform google_apigee_environment_keyvaluemaps_entries
    immutable: [value]
  Instance:
    evidence: terraform google_apigee_instance
    createOnly: [description, displayName]
    immutable: [location, peeringCidrRange, ipRange, diskEncryptionKeyName, accessLoggingConfig]
    limits: {parent: 1}
    sticky: [peeringCidrRange]
  InstanceAttachment:
    evidence: terraform google_apigee_instance_attachment
    limits: {parent: 1}
  Organization:
    evidence: terraform google_apigee_organization
    immutable: [analyticsRegion, apiConsumerDataLocation, apiConsumerDataEncryptionKeyName, controlPlaneEncryptionKeyName, runtimeType,
      billingType, runtimeDatabaseEncryptionKeyName]
    sticky: [billingType]
  Reference:
    evidence: terraform google_apigee_env_references
    createOnly: [description]
    immutable: [resourceType]
  SecurityAction:
    evidence: discovery organizations.environments.securityActions.patch
    update: {paths: [allow, apiProxies, conditionConfig, deny, description, expireTime, flag, state, ttl]}
    also:
      - evidence: terraform google_apigee_security_action
        exclusive: [[allow, deny, flag], [expireTime, ttl]]
  SecurityMonitoringCondition:
    evidence: discovery organizations.securityMonitoringConditions.patch
    update: {paths: [include, includeAllResources]}
  SecurityProfilesV2:
    evidence: discovery organizations.securityProfilesV2.patch
    update: {paths: [description, profileAssessmentConfigs]}
  Space:
    evidence: discovery organizations.spaces.patch
    update: {paths: [displayName]}
