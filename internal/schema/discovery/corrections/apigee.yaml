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
  organizations.environments.resourcefiles: {name: Resourcefile}
  organizations.environments.targetservers: {id: body}
  organizations.instances: {id: body}
  organizations.instances.natAddresses: {id: body}
  organizations.sharedflows: {name: Sharedflow}
