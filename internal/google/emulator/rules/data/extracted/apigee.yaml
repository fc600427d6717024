types:
  ApiEntry:
    - evidence: terraform google_apigee_environment_keyvaluemaps_entries
      immutable: [value]
  ApiProduct:
    - evidence: terraform google_apigee_api_product
      immutable: [space]
  Datastore:
    - evidence: terraform google_apigee_datastore
      immutable: [targetType]
  DeveloperApp:
    - evidence: terraform google_apigee_developer_app
      immutable: [appFamily, keyExpiresIn, status]
  Entry:
    - evidence: terraform google_apigee_environment_keyvaluemaps_entries
      immutable: [value]
  Environment:
    - evidence: terraform google_apigee_environment
      immutable: [deploymentType, apiProxyType]
  EnvironmentEntry:
    - evidence: terraform google_apigee_environment_keyvaluemaps_entries
      immutable: [value]
  Instance:
    - evidence: terraform google_apigee_instance
      immutable: [location, peeringCidrRange, ipRange, description, displayName, diskEncryptionKeyName, accessLoggingConfig]
  Organization:
    - evidence: terraform google_apigee_organization
      immutable: [analyticsRegion, apiConsumerDataLocation, apiConsumerDataEncryptionKeyName, controlPlaneEncryptionKeyName, runtimeType,
        billingType, runtimeDatabaseEncryptionKeyName]
  Reference:
    - evidence: terraform google_apigee_env_references
      immutable: [description, resourceType]
  SecurityAction:
    - evidence: discovery organizations.environments.securityActions.patch
      maskPaths: [allow, apiProxies, conditionConfig, deny, description, expireTime, flag, state, ttl]
    - evidence: terraform google_apigee_security_action
      exclusive: [[allow, deny, flag], [expireTime, ttl]]
  SecurityMonitoringCondition:
    - evidence: discovery organizations.securityMonitoringConditions.patch
      maskPaths: [include, includeAllResources]
  SecurityProfilesV2:
    - evidence: discovery organizations.securityProfilesV2.patch
      maskPaths: [description, profileAssessmentConfigs]
  Space:
    - evidence: discovery organizations.spaces.patch
      maskPaths: [displayName]
