# The types that are more than create, get, update and delete, by API. Each entry serves every version that has its methods.
# The methods and fields are those of the Discovery documents. docs/types.md says what each shape means to a user.
#
# singletons  collections whose members always exist, although their URL ends in an id. One that ends in a word needs no entry.
# deletes     by collection, a delete that is no DELETE of the object's own URL.
# issued      by collection: secrets, each with its path in the reply to the create; and fields to set before a delete.
# generated   by type: a method that makes something unless it is there, and that has no read.
# access      by type: a collection that keeps its grants in a list called access.
# parts       by type: a piece of a parent. Beside the keys of schema.Part there are self, its name; object, the schema of
#             its fields; fields, which picks among those; and required, outputs, unread and secret, which mark them.
accesscontextmanager:
  parts:
    ServicePerimeterProject:
      self: accessPolicies/{accessPolicyId}/servicePerimeters/{servicePerimeterId}/status/projects/{project}
      read: {method: accessPolicies.servicePerimeters.get}
      in: status.resources
      plain: true
      key: {resource: 'projects/{projectNumber}'}
      rewrites: true
      add: {method: accessPolicies.servicePerimeters.patch, query: {updateMask: status.resources}}
    ServicePerimeterDryRunProject:
      self: accessPolicies/{accessPolicyId}/servicePerimeters/{servicePerimeterId}/spec/projects/{project}
      read: {method: accessPolicies.servicePerimeters.get}
      in: spec.resources
      plain: true
      key: {resource: 'projects/{projectNumber}'}
      rewrites: true
      add: {method: accessPolicies.servicePerimeters.patch, query: {updateMask: spec.resources}}

aiplatform:
  parts:
    IndexEndpointDeployedIndex:
      self: projects/{project}/locations/{location}/indexEndpoints/{indexEndpointId}/deployedIndexes/{$id}
      object: DeployedIndex
      read: {method: projects.locations.indexEndpoints.get}
      in: deployedIndexes
      key: {id: '{$id}'}
      add: {method: projects.locations.indexEndpoints.deployIndex, as: deployedIndex}
      change: {method: projects.locations.indexEndpoints.mutateDeployedIndex, as: .}
      remove: {method: projects.locations.indexEndpoints.undeployIndex, body: {deployedIndexId: '{$id}'}}

apigee:
  parts:
    ApiRevisionDeployment:
      self: organizations/{organizationId}/environments/{environmentId}/apis/{apiId}/revisions/{revisionId}/deployments
      object: Deployment
      fields: [state, deployStartTime]
      outputs: [state, deployStartTime]
      read: {method: organizations.environments.apis.revisions.getDeployments}
      add: {method: organizations.environments.apis.revisions.deploy, query: {override: 'true'}}
      remove: {method: organizations.environments.apis.revisions.undeploy}
    OrganizationAddons:
      self: organizations/{organizationId}/addons
      object: SetAddonsRequest
      read: {method: organizations.get}
      always: true
      change: {method: organizations.setAddons, as: .}
    EnvironmentAddons:
      self: organizations/{organizationId}/environments/{environmentId}/addons
      object: SetAddonEnablementRequest
      fields: [analyticsEnabled]
      shown: {analyticsEnabled: analyticsConfig.enabled}
      read: {method: organizations.environments.getAddonsConfig}
      always: true
      change: {method: organizations.environments.addonsConfig.setAddonEnablement, as: .}
    OrganizationSyncAuthorization:
      self: organizations/{organizationId}/syncAuthorization
      object: SyncAuthorization
      read: {method: organizations.getSyncAuthorization}
      always: true
      change: {method: organizations.setSyncAuthorization, as: .}

appengine:
  singletons: [apps.services]
  parts:
    AppDispatchRules:
      self: apps/{appId}/dispatchRules
      object: Application
      fields: [dispatchRules]
      read: {method: apps.get}
      always: true
      change: {method: apps.patch, query: {updateMask: 'dispatchRules'}, as: .}

bigquery:
  access: {DatasetIamMember: datasets}
  parts:
    DatasetAuthorizedView:
      self: projects/{project}/datasets/{datasetId}/authorized/{viewProject}/{viewDataset}/{viewTable}
      read: {method: datasets.get, query: {accessPolicyVersion: '3'}}
      in: access
      key: {view.projectId: '{viewProject}', view.datasetId: '{viewDataset}', view.tableId: '{viewTable}'}
      rewrites: true
      ifMatch: true
      add: {method: datasets.patch, query: {accessPolicyVersion: '3', updateMode: UPDATE_ACL}}

ces:
  parts:
    AppRootAgent:
      self: projects/{project}/locations/{location}/apps/{appId}/rootAgent
      object: App
      fields: [rootAgent]
      read: {method: projects.locations.apps.get}
      always: true
      change: {method: projects.locations.apps.patch, query: {updateMask: 'rootAgent'}, as: .}

cloudresourcemanager:
  parts:
    TagBinding:
      self: tagBindings/{parent}/tagValues/{tagValue}
      object: TagBinding
      outputs: [tagValueNamespacedName]
      read: {method: tagBindings.list, query: {parent: '{parent}'}}
      in: tagBindings
      key: {tagValue: 'tagValues/{tagValue}'}
      add: {method: tagBindings.create, body: {parent: '{parent}', tagValue: 'tagValues/{tagValue}'}}
      remove: {method: tagBindings.delete, path: 'tagBindings/{parent}/tagValues/{tagValue}'}
  singletons: [folders.capabilities]

compute:
  parts:
    SharedVpcHost:
      self: projects/{project}/xpnHost
      read: {method: projects.get}
      key: {xpnProjectStatus: HOST}
      add: {method: projects.enableXpnHost}
      remove: {method: projects.disableXpnHost}
    SharedVpcService:
      self: projects/{project}/xpnHost/projects/{serviceProject}
      read: {method: projects.getXpnHost, path: 'projects/{serviceProject}/getXpnHost'}
      key: {name: '{project}'}
      add: {method: projects.enableXpnResource, body: &attached {xpnResource.id: '{serviceProject}', xpnResource.type: PROJECT}}
      remove: {method: projects.disableXpnResource, body: *attached}
    NetworkPeering:
      self: projects/{project}/global/networks/{network}/peerings/{$id}
      object: NetworkPeering
      renamed: {peerNetwork: network}
      required: [peerNetwork]
      outputs: [autoCreateRoutes, exchangeSubnetRoutes]
      read: {method: networks.get}
      in: peerings
      key: {name: '{$id}'}
      add: {method: networks.addPeering, as: networkPeering, body: {networkPeering.exchangeSubnetRoutes: 'true'}}
      change: {method: networks.updatePeering, as: networkPeering}
      remove: {method: networks.removePeering, body: {name: '{$id}'}}
    # A name ends in Part where a lookup has the plain one.
    FirewallPolicyRulePart:
      self: locations/global/firewallPolicies/{firewallPolicy}/rules/{$id}
      object: FirewallPolicyRule
      required: [action, match]
      read: {method: firewallPolicies.get}
      in: rules
      key: {priority: '{$id}'}
      add: {method: firewallPolicies.addRule, as: .}
      change: {method: firewallPolicies.patchRule, query: {priority: '{$id}'}, as: .}
      remove: {method: firewallPolicies.removeRule, query: {priority: '{$id}'}}
    FirewallPolicyAssociationPart:
      self: locations/global/firewallPolicies/{firewallPolicy}/associations/{$id}
      object: FirewallPolicyAssociation
      read: {method: firewallPolicies.get}
      in: associations
      key: {name: '{$id}'}
      add: {method: firewallPolicies.addAssociation, as: .}
      remove: {method: firewallPolicies.removeAssociation, query: {name: '{$id}'}}
    NetworkFirewallPolicyRulePart:
      self: projects/{project}/global/firewallPolicies/{firewallPolicy}/rules/{$id}
      object: FirewallPolicyRule
      required: [action, match]
      read: {method: networkFirewallPolicies.get}
      in: rules
      key: {priority: '{$id}'}
      add: {method: networkFirewallPolicies.addRule, as: .}
      change: {method: networkFirewallPolicies.patchRule, query: {priority: '{$id}'}, as: .}
      remove: {method: networkFirewallPolicies.removeRule, query: {priority: '{$id}'}}
    NetworkFirewallPolicyAssociationPart:
      self: projects/{project}/global/firewallPolicies/{firewallPolicy}/associations/{$id}
      object: FirewallPolicyAssociation
      read: {method: networkFirewallPolicies.get}
      in: associations
      key: {name: '{$id}'}
      add: {method: networkFirewallPolicies.addAssociation, as: .}
      remove: {method: networkFirewallPolicies.removeAssociation, query: {name: '{$id}'}}
    RegionNetworkFirewallPolicyRulePart:
      self: projects/{project}/regions/{region}/firewallPolicies/{firewallPolicy}/rules/{$id}
      object: FirewallPolicyRule
      required: [action, match]
      read: {method: regionNetworkFirewallPolicies.get}
      in: rules
      key: {priority: '{$id}'}
      add: {method: regionNetworkFirewallPolicies.addRule, as: .}
      change: {method: regionNetworkFirewallPolicies.patchRule, query: {priority: '{$id}'}, as: .}
      remove: {method: regionNetworkFirewallPolicies.removeRule, query: {priority: '{$id}'}}
    RegionNetworkFirewallPolicyAssociationPart:
      self: projects/{project}/regions/{region}/firewallPolicies/{firewallPolicy}/associations/{$id}
      object: FirewallPolicyAssociation
      read: {method: regionNetworkFirewallPolicies.get}
      in: associations
      key: {name: '{$id}'}
      add: {method: regionNetworkFirewallPolicies.addAssociation, as: .}
      remove: {method: regionNetworkFirewallPolicies.removeAssociation, query: {name: '{$id}'}}
    OrganizationSecurityPolicyRulePart:
      self: locations/global/securityPolicies/{securityPolicy}/rules/{$id}
      object: SecurityPolicyRule
      required: [action, match]
      read: {method: organizationSecurityPolicies.get}
      in: rules
      key: {priority: '{$id}'}
      add: {method: organizationSecurityPolicies.addRule, as: .}
      change: {method: organizationSecurityPolicies.patchRule, query: {priority: '{$id}'}, as: .}
      remove: {method: organizationSecurityPolicies.removeRule, query: {priority: '{$id}'}}
    OrganizationSecurityPolicyAssociationPart:
      self: locations/global/securityPolicies/{securityPolicy}/associations/{$id}
      object: SecurityPolicyAssociation
      read: {method: organizationSecurityPolicies.get}
      in: associations
      key: {name: '{$id}'}
      add: {method: organizationSecurityPolicies.addAssociation, as: .}
      remove: {method: organizationSecurityPolicies.removeAssociation, query: {name: '{$id}'}}
    SecurityPolicyRulePart:
      self: projects/{project}/global/securityPolicies/{securityPolicy}/rules/{$id}
      object: SecurityPolicyRule
      required: [action, match]
      read: {method: securityPolicies.get}
      in: rules
      key: {priority: '{$id}'}
      add: {method: securityPolicies.addRule, as: .}
      change: {method: securityPolicies.patchRule, query: {priority: '{$id}'}, as: .}
      remove: {method: securityPolicies.removeRule, query: {priority: '{$id}'}}
    RegionSecurityPolicyRulePart:
      self: projects/{project}/regions/{region}/securityPolicies/{securityPolicy}/rules/{$id}
      object: SecurityPolicyRule
      required: [action, match]
      read: {method: regionSecurityPolicies.get}
      in: rules
      key: {priority: '{$id}'}
      add: {method: regionSecurityPolicies.addRule, as: .}
      change: {method: regionSecurityPolicies.patchRule, query: {priority: '{$id}'}, as: .}
      remove: {method: regionSecurityPolicies.removeRule, query: {priority: '{$id}'}}
    BackendBucketSignedUrlKey:
      self: projects/{project}/global/backendBuckets/{backendBucket}/signedUrlKeys/{$id}
      object: SignedUrlKey
      required: [keyValue]
      unread: [keyValue]
      secret: [keyValue]
      read: {method: backendBuckets.get}
      in: cdnPolicy.signedUrlKeyNames
      plain: true
      key: {keyName: '{$id}'}
      add: {method: backendBuckets.addSignedUrlKey, as: .}
      remove: {method: backendBuckets.deleteSignedUrlKey, query: {keyName: '{$id}'}}
    BackendServiceSignedUrlKey:
      self: projects/{project}/global/backendServices/{backendService}/signedUrlKeys/{$id}
      object: SignedUrlKey
      required: [keyValue]
      unread: [keyValue]
      secret: [keyValue]
      read: {method: backendServices.get}
      in: cdnPolicy.signedUrlKeyNames
      plain: true
      key: {keyName: '{$id}'}
      add: {method: backendServices.addSignedUrlKey, as: .}
      remove: {method: backendServices.deleteSignedUrlKey, query: {keyName: '{$id}'}}
    DiskResourcePolicyAttachment:
      self: projects/{project}/zones/{zone}/disks/{disk}/attachedPolicies/{resourcePolicy}
      read: {method: disks.get}
      in: resourcePolicies
      plain: true
      key: {resourcePolicy: '{resourcePolicy}'}
      add: {method: disks.addResourcePolicies, body: {resourcePolicies: '{resourcePolicy}'}}
      remove: {method: disks.removeResourcePolicies, body: {resourcePolicies: '{resourcePolicy}'}}
    RegionDiskResourcePolicyAttachment:
      self: projects/{project}/regions/{region}/disks/{disk}/attachedPolicies/{resourcePolicy}
      read: {method: regionDisks.get}
      in: resourcePolicies
      plain: true
      key: {resourcePolicy: '{resourcePolicy}'}
      add: {method: regionDisks.addResourcePolicies, body: {resourcePolicies: '{resourcePolicy}'}}
      remove: {method: regionDisks.removeResourcePolicies, body: {resourcePolicies: '{resourcePolicy}'}}
    InstanceResourcePolicyAttachment:
      self: projects/{project}/zones/{zone}/instances/{instance}/attachedPolicies/{resourcePolicy}
      read: {method: instances.get}
      in: resourcePolicies
      plain: true
      key: {resourcePolicy: '{resourcePolicy}'}
      add: {method: instances.addResourcePolicies, body: {resourcePolicies: '{resourcePolicy}'}}
      remove: {method: instances.removeResourcePolicies, body: {resourcePolicies: '{resourcePolicy}'}}
    InstanceGroupMembership:
      self: projects/{project}/zones/{zone}/instanceGroups/{instanceGroup}/members/{instance}
      read: {method: instanceGroups.listInstances}
      in: items
      key: {instance: '{instance}'}
      add: {method: instanceGroups.addInstances, as: 'instances[0]'}
      remove: {method: instanceGroups.removeInstances, as: 'instances[0]'}
    InstanceGroupNamedPort:
      self: projects/{project}/zones/{zone}/instanceGroups/{instanceGroup}/namedPorts/{portName}/ports/{port}
      object: NamedPort
      fields: [port]
      read: {method: instanceGroups.get}
      in: namedPorts
      key: {name: '{portName}', port: '{port}'}
      rewrites: true
      add: {method: instanceGroups.setNamedPorts}
    ZoneNetworkEndpoint:
      self: projects/{project}/zones/{zone}/networkEndpointGroups/{networkEndpointGroup}/addresses/{ipAddress}/ports/{port}
      object: NetworkEndpoint
      read: {method: networkEndpointGroups.listNetworkEndpoints}
      in: items
      under: networkEndpoint
      key: {ipAddress: '{ipAddress}', port: '{port}'}
      add: {method: networkEndpointGroups.attachNetworkEndpoints, as: 'networkEndpoints[0]'}
      remove: {method: networkEndpointGroups.detachNetworkEndpoints, as: 'networkEndpoints[0]'}
    RegionNetworkEndpoint:
      self: projects/{project}/regions/{region}/networkEndpointGroups/{networkEndpointGroup}/hosts/{fqdn}/ports/{port}
      object: NetworkEndpoint
      read: {method: regionNetworkEndpointGroups.listNetworkEndpoints}
      in: items
      under: networkEndpoint
      key: {fqdn: '{fqdn}', port: '{port}'}
      add: {method: regionNetworkEndpointGroups.attachNetworkEndpoints, as: 'networkEndpoints[0]'}
      remove: {method: regionNetworkEndpointGroups.detachNetworkEndpoints, as: 'networkEndpoints[0]'}
    GlobalNetworkEndpoint:
      self: projects/{project}/global/networkEndpointGroups/{networkEndpointGroup}/endpoint
      object: NetworkEndpoint
      read: {method: globalNetworkEndpointGroups.listNetworkEndpoints}
      in: items
      under: networkEndpoint
      add: {method: globalNetworkEndpointGroups.attachNetworkEndpoints, as: 'networkEndpoints[0]'}
      remove: {method: globalNetworkEndpointGroups.detachNetworkEndpoints, as: 'networkEndpoints[0]'}
    InstanceGroupManagerInstanceConfig:
      self: projects/{project}/zones/{zone}/instanceGroupManagers/{instanceGroupManager}/perInstanceConfigs/{$id}
      object: PerInstanceConfig
      outputs: [status]
      read: {method: instanceGroupManagers.listPerInstanceConfigs}
      in: items
      key: {name: '{$id}'}
      add: {method: instanceGroupManagers.createInstances, as: 'instances[0]'}
      change: {method: instanceGroupManagers.updatePerInstanceConfigs, as: 'perInstanceConfigs[0]'}
      remove: {method: instanceGroupManagers.deletePerInstanceConfigs, body: {names: '{$id}'}}
    RegionInstanceGroupManagerInstanceConfig:
      self: projects/{project}/regions/{region}/instanceGroupManagers/{instanceGroupManager}/perInstanceConfigs/{$id}
      object: PerInstanceConfig
      outputs: [status]
      read: {method: regionInstanceGroupManagers.listPerInstanceConfigs}
      in: items
      key: {name: '{$id}'}
      add: {method: regionInstanceGroupManagers.createInstances, as: 'instances[0]'}
      change: {method: regionInstanceGroupManagers.updatePerInstanceConfigs, as: 'perInstanceConfigs[0]'}
      remove: {method: regionInstanceGroupManagers.deletePerInstanceConfigs, body: {names: '{$id}'}}
    RouterNat:
      self: projects/{project}/regions/{region}/routers/{router}/nats/{$id}
      object: RouterNat
      read: {method: routers.get}
      in: nats
      key: {name: '{$id}'}
      rewrites: true
      add: {method: routers.patch}
    RouterRoutePolicyPart:
      self: projects/{project}/regions/{region}/routers/{router}/routePolicies/{$id}
      object: RoutePolicy
      read: {method: routers.listRoutePolicies}
      in: result
      key: {name: '{$id}'}
      add: {method: routers.updateRoutePolicy, as: .}
      change: {method: routers.updateRoutePolicy, as: .}
      remove: {method: routers.deleteRoutePolicy, query: {policy: '{$id}'}}
    RouterNamedSetPart:
      self: projects/{project}/regions/{region}/routers/{router}/namedSets/{$id}
      object: NamedSet
      read: {method: routers.listNamedSets}
      in: result
      key: {name: '{$id}'}
      add: {method: routers.updateNamedSet, as: .}
      change: {method: routers.updateNamedSet, as: .}
      remove: {method: routers.deleteNamedSet, query: {namedSet: '{$id}'}}
    NetworkPeeringRoutesConfig:
      self: projects/{project}/global/networks/{network}/peerings/{peering}/routesConfig
      object: NetworkPeering
      fields: [exportCustomRoutes, importCustomRoutes, exportSubnetRoutesWithPublicIp, importSubnetRoutesWithPublicIp]
      read: {method: networks.get}
      in: peerings
      key: {name: '{peering}'}
      always: true
      change: {method: networks.updatePeering, as: networkPeering}
    ProjectCloudArmorTier:
      self: projects/{project}/cloudArmorTier
      object: ProjectsSetCloudArmorTierRequest
      read: {method: projects.get}
      always: true
      change: {method: projects.setCloudArmorTier, as: .}
  singletons: [previewFeatures]

contactcenterinsights:
  parts:
    EncryptionKey:
      self: projects/{project}/locations/{location}/encryptionSpec
      object: EncryptionSpec
      outputs: [name]
      read: {method: projects.locations.getEncryptionSpec}
      add: {method: projects.locations.encryptionSpec.initialize, as: encryptionSpec,
        body: {encryptionSpec.name: 'projects/{project}/locations/{location}/encryptionSpec'}}

dataplex:
  parts:
    EntryAspects:
      self: projects/{project}/locations/{location}/entryGroups/{entryGroupId}/entries/{entryId}/aspects
      object: Entry
      fields: [aspects]
      read: {method: projects.locations.entryGroups.entries.get}
      always: true
      change: {method: projects.locations.entryGroups.entries.patch, query: {updateMask: 'aspects'}, as: .}

dialogflow:
  parts:
    EncryptionKey:
      self: projects/{project}/locations/{location}/encryptionSpec
      object: EncryptionSpec
      outputs: [name]
      read: {method: projects.locations.getEncryptionSpec}
      add: {method: projects.locations.encryptionSpec.initialize, as: encryptionSpec,
        body: {encryptionSpec.name: 'projects/{project}/locations/{location}/encryptionSpec'}}
    EssentialsAgent:
      self: projects/{project}/agent
      object: Agent
      outputs: [parent]
      read: {method: projects.getAgent}
      add: {method: projects.setAgent, as: ., body: &agent {parent: 'projects/{project}'}}
      change: {method: projects.setAgent, as: ., body: *agent}
      remove: {method: projects.deleteAgent}

discoveryengine:
  singletons: [projects.locations.userStores, projects.locations.collections.engines.widgetConfigs]
  parts:
    EncryptionKey:
      self: projects/{project}/locations/{location}/cmekConfigs/{cmekConfigId}
      object: CmekConfig
      outputs: [name]
      read: {method: projects.locations.cmekConfigs.get}
      add: {method: projects.locations.cmekConfigs.patch, as: .}
      change: {method: projects.locations.cmekConfigs.patch, as: .}
      remove: {method: projects.locations.cmekConfigs.delete}
    EngineServingControls:
      self: projects/{project}/locations/{location}/collections/{collectionId}/engines/{engineId}/servingConfigs/{servingConfigId}/controls
      object: ServingConfig
      fields: [boostControlIds, filterControlIds, promoteControlIds, redirectControlIds, synonymsControlIds]
      read: {method: projects.locations.collections.engines.servingConfigs.get}
      always: true
      change:
        method: projects.locations.collections.engines.servingConfigs.patch
        query: {updateMask: 'boostControlIds,filterControlIds,promoteControlIds,redirectControlIds,synonymsControlIds'}
        as: .

documentai:
  parts:
    ProcessorDefaultVersion:
      self: projects/{project}/locations/{location}/processors/{processorId}/defaultVersion
      object: SetDefaultProcessorVersionRequest
      read: {method: projects.locations.processors.get}
      always: true
      change: {method: projects.locations.processors.setDefaultProcessorVersion, as: .}

firebaseappcheck:
  singletons: [projects.services]

firebaseapphosting:
  parts:
    DomainSwitch:
      self: projects/{project}/locations/{location}/backends/{backendId}/domains/{domainId}/switch
      object: Domain
      fields: [disabled]
      read: {method: projects.locations.backends.domains.get}
      always: true
      change: {method: projects.locations.backends.domains.patch, query: {updateMask: 'disabled'}, as: .}

firestore:
  singletons: [projects.databases.collectionGroups.fields]

iam:
  parts:
    DenyPolicy:
      self: policies/{attachmentPoint}/denypolicies/{policyId}
      object: Policy
      outputs: [name, uid]
      read: {method: policies.get, path: &policy 'policies/{attachmentPoint}/denypolicies/{policyId}'}
      add: {method: policies.createPolicy, path: 'policies/{attachmentPoint}/denypolicies', query: {policyId: '{policyId}'}, as: .}
      change: {method: policies.update, path: *policy, as: .}
      remove: {method: policies.delete, path: *policy}

iap:
  parts:
    Settings:
      self: '{+target}/iapSettings'
      object: IapSettings
      outputs: [name]
      read: {method: v1.getIapSettings, path: '{+target}:iapSettings'}
      always: true
      change: {method: v1.updateIapSettings, path: '{+target}:iapSettings', as: ., body: {name: '{target}'}}

managedidentities:
  parts:
    DomainTrust:
      self: projects/{project}/locations/global/domains/{domainId}/trusts/{targetDomainName}
      object: Trust
      unread: [trustHandshakeSecret]
      secret: [trustHandshakeSecret]
      read: {method: projects.locations.global.domains.get}
      in: trusts
      key: {targetDomainName: '{targetDomainName}'}
      add: {method: projects.locations.global.domains.attachTrust, as: trust}
      remove: {method: projects.locations.global.domains.detachTrust, as: trust}

monitoring:
  parts:
    MetricsScopeProject:
      self: locations/global/metricsScopes/{project}/projects/{monitoredProject}
      object: MonitoredProject
      outputs: [name]
      read: {method: locations.global.metricsScopes.get}
      in: monitoredProjects
      key: {name: 'locations/global/metricsScopes/{projectNumber}/projects/{monitoredProjectNumber}'}
      add: {method: locations.global.metricsScopes.projects.create, as: .}
      remove: {method: locations.global.metricsScopes.projects.delete}

networkconnectivity:
  singletons: [projects.locations.global.hubs.groups]

redis:
  parts:
    ClusterConnections:
      self: projects/{project}/locations/{location}/clusters/{clusterId}/clusterEndpoints
      object: Cluster
      fields: [clusterEndpoints]
      read: {method: projects.locations.clusters.get}
      always: true
      change: {method: projects.locations.clusters.patch, query: {updateMask: 'clusterEndpoints'}, as: .}

servicenetworking:
  parts:
    Connection:
      self: services/{service}/projects/{project}/global/networks/{network}
      object: Connection
      required: [reservedPeeringRanges]
      read: {method: services.connections.list, query: {network: &network 'projects/{projectNumber}/global/networks/{network}'}}
      in: connections
      add: {method: services.connections.create, as: ., body: {network: *network}}
      change:
        method: services.connections.patch
        path: services/{service}/connections/-
        query: {updateMask: reservedPeeringRanges, force: 'true'} # without force, no range can be removed
        as: .
        body: {network: *network}
      remove:
        method: services.connections.deleteConnection
        path: services/{service}/connections/servicenetworking-googleapis-com
        body: {consumerNetwork: *network}

serviceusage:
  generated:
    ServiceIdentity: {method: services.generateServiceIdentity, self: 'projects/{project}/services/{service}', object: ServiceIdentity}

sqladmin:
  issued:
    sslCerts: {secrets: {certPrivateKey: clientCert.certPrivateKey}}

storage:
  issued:
    projects.hmacKeys: {secrets: {secret: secret}, beforeDelete: {state: INACTIVE}}

vmwareengine:
  singletons: [projects.locations.privateClouds.subnets]
