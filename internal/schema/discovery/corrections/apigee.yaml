collections:
  organizations.developers.subscriptions: {name: Subscription}
  organizations.instances.attachments: {name: InstanceAttachment}
  organizations.appgroups: {name: Appgroup, id: body}
  organizations.appgroups.apps: {name: AppGroupApp, id: body}
  organizations.apiproducts: {id: body}
  organizations.developers: {id: body, idArg: email}
  organizations.developers.apps: {name: DeveloperApp, id: body}
  organizations.envgroups: {id: body}
  organizations.envgroups.attachments: {name: EnvgroupAttachment}
  organizations.environments: {id: body}
  organizations.environments.keystores: {id: body}
  organizations.environments.references: {id: body}
  organizations.environments.resourcefiles: {name: Resourcefile, id: query, idArg: name}
  organizations.environments.targetservers: {id: body}
  organizations.instances: {id: body}
  organizations.instances.natAddresses: {id: body}
  organizations.sharedflows: {name: Sharedflow, id: query, idArg: name, idField: name}
  organizations.sites.apidocs: {id: server, idField: data.id}
  organizations.sites.apicategories: {id: server, idField: data.id}
  organizations.analytics.datastores: {id: server, idField: self}
  organizations.appgroups.apps.keys: {id: body, idArg: consumerKey, idField: consumerKey}
  organizations.developers.apps.keys: {id: body, idArg: consumerKey, idField: consumerKey}
  organizations.environments.keystores.aliases: {id: query, idArg: alias, idField: alias}
  organizations.apis: {id: query, idArg: name, idField: name}
fields:
  GoogleCloudApigeeV1AppGroupAppKey.consumerSecret: [secret]
  GoogleCloudApigeeV1DeveloperAppKey.consumerSecret: [secret]
