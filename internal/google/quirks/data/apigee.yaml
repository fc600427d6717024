collections:
  organizations.developers.subscriptions: {evidence: judgment, name: Subscription}
  organizations.instances.attachments: {evidence: judgment, name: InstanceAttachment}
  organizations.appgroups: {evidence: judgment, name: Appgroup, id: body}
  organizations.appgroups.apps: {evidence: judgment, name: AppGroupApp, id: body}
  organizations.apiproducts: {evidence: judgment, id: body}
  organizations.developers: {evidence: judgment, id: body, idArg: email}
  organizations.developers.apps: {evidence: judgment, name: DeveloperApp, id: body}
  organizations.envgroups: {evidence: judgment, id: body}
  organizations.envgroups.attachments: {evidence: judgment, name: EnvgroupAttachment}
  organizations.environments: {evidence: judgment, id: body}
  organizations.environments.keystores: {evidence: judgment, id: body}
  organizations.environments.references: {evidence: judgment, id: body}
  organizations.environments.resourcefiles: {evidence: judgment, name: Resourcefile, id: query, idArg: name}
  organizations.environments.targetservers: {evidence: judgment, id: body}
  organizations.instances: {evidence: judgment, id: body}
  organizations.instances.natAddresses: {evidence: judgment, id: body}
  organizations.sharedflows: {evidence: judgment, name: Sharedflow, id: query, idArg: name, idField: name}
  organizations.sites.apidocs: {evidence: judgment, id: server, idField: data.id}
  organizations.sites.apicategories: {evidence: judgment, id: server, idField: data.id}
  organizations.analytics.datastores: {evidence: judgment, id: server, idField: self}
  organizations.appgroups.apps.keys: {evidence: judgment, id: body, idArg: consumerKey, idField: consumerKey}
  organizations.developers.apps.keys: {evidence: judgment, id: body, idArg: consumerKey, idField: consumerKey}
  organizations.environments.keystores.aliases: {evidence: judgment, id: query, idArg: alias, idField: alias}
  organizations.apis: {evidence: judgment, id: query, idArg: name, idField: name}

objects:
  GoogleCloudApigeeV1AppGroupAppKey: {evidence: judgment, secret: [consumerSecret]}
  GoogleCloudApigeeV1DeveloperAppKey: {evidence: judgment, secret: [consumerSecret]}

holdings:
  evidence: judgment model-labelled
  data: [Alias, Api, ApiKeyValueMap, AppGroupApp, Appgroup, AppgroupSubscription, DataCollector, Developer, DeveloperApp,
    Environment, EnvironmentKeyValueMap, HostSecurityReport, Instance, KeyValueMap, Keystore, Organization, SecurityReport,
    Sharedflow, Space, Subscription]
  none: [ApiRevisionDeployment,
    ApiEntry, ApiProduct, Apicategory, Apidoc, ApimServiceExtension, ArchiveDeployment, CanaryEvaluation, Datastore,
    DebugSession, DeveloperKey, DnsZone, EndpointAttachment, Entry, Envgroup, EnvgroupAttachment, EnvironmentEntry, Export,
    HostQuery, InstanceAttachment, Key, NatAddress, Override, Query, RatePlan, Reference, Report, Resourcefile, SecurityAction,
    SecurityFeedback, SecurityMonitoringCondition, SecurityProfile, SecurityProfilesV2, TargetServer]
