# The methods that act on one part of a resource, by API. The keys are those of PartMethod.
aiplatform:
  projects.locations.indexEndpoints.deployIndex: {add: deployedIndexes, element: '{body.deployedIndex}', by: [id], required: [id, index]}
  projects.locations.indexEndpoints.mutateDeployedIndex: {patch: deployedIndexes, element: '{body}', by: [id]}
  projects.locations.indexEndpoints.undeployIndex: {remove: deployedIndexes, element: {id: '{body.deployedIndexId}'}, by: [id]}

apigee:
  organizations.setAddons: {set: {addonsConfig: '{body.addonsConfig}'}}
  organizations.getSyncAuthorization: {reply: {identities: '{.syncIdentities}'}}
  organizations.setSyncAuthorization: {set: {syncIdentities: '{body.identities}'}}
  organizations.environments.getAddonsConfig: {fetch: true, reply: {}}
  organizations.environments.addonsConfig.setAddonEnablement: {keep: {analyticsConfig: {enabled: '{body.analyticsEnabled}'}}}
  organizations.environments.apis.revisions.deploy: {keep: {state: READY}}
  organizations.environments.apis.revisions.getDeployments: {fetch: true}
  organizations.environments.apis.revisions.undeploy: {drop: true}

cloudresourcemanager:
  folders.move: &move {set: {parent: '{body.destinationParent}'}}
  projects.move: *move
  tagBindings.create: {behaviour: bindTag}
  tagBindings.list: {behaviour: listTagBindings}
  tagBindings.delete: {behaviour: unbindTag}

compute:
  projects.enableXpnHost: {set: {xpnProjectStatus: HOST}}
  projects.disableXpnHost: {behaviour: disableHost}
  projects.enableXpnResource: {behaviour: attachProject}
  projects.disableXpnResource: {behaviour: detachProject}
  projects.getXpnHost: {behaviour: getHost}
  projects.getXpnResources: {show: xpnResources, into: resources}

  networks.addPeering:
    add: peerings
    element: '{body.networkPeering}'
    by: [name]
    links: network
    required: [name, network, exchangeSubnetRoutes]
    defaults:
      autoCreateRoutes: true
      exportCustomRoutes: false
      importCustomRoutes: false
      exportSubnetRoutesWithPublicIp: true
      importSubnetRoutesWithPublicIp: false
      stackType: IPV4_ONLY
  networks.updatePeering: {patch: peerings, element: '{body.networkPeering}', by: [name], links: network}
  networks.removePeering: {remove: peerings, element: '{body}', by: [name]}

  organizationSecurityPolicies.addAssociation: {add: associations, element: '{body}', by: [name]}
  organizationSecurityPolicies.removeAssociation: {remove: associations, element: '{query}', by: [name]}

  backendBuckets.addSignedUrlKey: {add: cdnPolicy.signedUrlKeyNames, element: '{body.keyName}'}
  backendBuckets.deleteSignedUrlKey: {remove: cdnPolicy.signedUrlKeyNames, element: '{query.keyName}'}
  backendServices.addSignedUrlKey: {add: cdnPolicy.signedUrlKeyNames, element: '{body.keyName}'}
  backendServices.deleteSignedUrlKey: {remove: cdnPolicy.signedUrlKeyNames, element: '{query.keyName}'}

  instanceGroups.addInstances: {add: members, element: '{body.instances}', by: [instance], links: instance}
  instanceGroups.removeInstances: {remove: members, element: '{body.instances}', by: [instance], links: instance}
  instanceGroups.listInstances: {show: members, into: items}

  networkEndpointGroups.attachNetworkEndpoints: &attach {add: endpoints, element: '{body.networkEndpoints}', by: &endpoint [ipAddress, fqdn, port]}
  networkEndpointGroups.detachNetworkEndpoints: &detach {remove: endpoints, element: '{body.networkEndpoints}', by: *endpoint}
  networkEndpointGroups.listNetworkEndpoints: &list {show: endpoints, into: items, element: {networkEndpoint: '{each}'}}
  regionNetworkEndpointGroups.attachNetworkEndpoints: *attach
  regionNetworkEndpointGroups.detachNetworkEndpoints: *detach
  regionNetworkEndpointGroups.listNetworkEndpoints: *list
  globalNetworkEndpointGroups.attachNetworkEndpoints: *attach
  globalNetworkEndpointGroups.detachNetworkEndpoints: *detach
  globalNetworkEndpointGroups.listNetworkEndpoints: *list

  instanceGroupManagers.createInstances: {add: configs, element: '{body.instances}', by: [name], defaults: {status: EFFECTIVE}}
  instanceGroupManagers.updatePerInstanceConfigs: {put: configs, element: '{body.perInstanceConfigs}', by: [name]}
  instanceGroupManagers.deletePerInstanceConfigs: {remove: configs, element: '{body.names}', by: [name]}
  instanceGroupManagers.listPerInstanceConfigs: {show: configs, into: items}
  regionInstanceGroupManagers.createInstances: {add: configs, element: '{body.instances}', by: [name], defaults: {status: EFFECTIVE}}
  regionInstanceGroupManagers.updatePerInstanceConfigs: {put: configs, element: '{body.perInstanceConfigs}', by: [name]}
  regionInstanceGroupManagers.deletePerInstanceConfigs: {remove: configs, element: '{body.names}', by: [name]}
  regionInstanceGroupManagers.listPerInstanceConfigs: {show: configs, into: items}

  routers.updateRoutePolicy: {put: routePolicies, element: '{body}', by: [name]}
  routers.deleteRoutePolicy: {remove: routePolicies, element: {name: '{query.policy}'}, by: [name]}
  routers.listRoutePolicies: {show: routePolicies, into: result}
  routers.updateNamedSet: {put: namedSets, element: '{body}', by: [name]}
  routers.deleteNamedSet: {remove: namedSets, element: {name: '{query.namedSet}'}, by: [name]}
  routers.listNamedSets: {show: namedSets, into: result}

contactcenterinsights:
  projects.locations.getEncryptionSpec: {fetch: true}
  projects.locations.encryptionSpec.initialize: {keep: '{body.encryptionSpec}', once: true}

dialogflow:
  projects.locations.getEncryptionSpec: {fetch: true}
  projects.locations.encryptionSpec.initialize: {keep: '{body.encryptionSpec}', once: true}
  projects.getAgent: {fetch: true}
  projects.setAgent: {keep: '{body}'}
  projects.deleteAgent: {drop: true}

discoveryengine:
  projects.locations.cmekConfigs.get: {fetch: true}
  projects.locations.cmekConfigs.patch: {keep: '{body}'}
  projects.locations.cmekConfigs.delete: {drop: true}

documentai:
  projects.locations.processors.setDefaultProcessorVersion: {set: {defaultProcessorVersion: '{body.defaultProcessorVersion}'}}

iam:
  policies.createPolicy: {keep: '{body}', at: '{name}/{query.policyId}', once: true}
  policies.get: {fetch: true}
  policies.listPolicies: {fetch: true, reply: {}, children: policies}
  policies.update: {keep: '{body}'}
  policies.delete: {drop: true}

iap:
  v1.getIapSettings: {fetch: true, at: '{name}/iapSettings', reply: {}}
  v1.updateIapSettings: {keep: '{body}', at: '{name}/iapSettings'}

managedidentities:
  projects.locations.global.domains.attachTrust: {add: trusts, element: '{body.trust}', by: [targetDomainName]}
  projects.locations.global.domains.detachTrust: {remove: trusts, element: '{body.trust}', by: [targetDomainName]}

monitoring:
  locations.global.metricsScopes.get:
    {fetch: true, at: '{collection}/{id|projectNumber}', reply: {name: '{name}'}, children: monitoredProjects}
  locations.global.metricsScopes.projects.create: {keep: {name: '{body.name}'}, at: '{body.name}', once: true}
  locations.global.metricsScopes.projects.delete:
    {drop: true, at: 'locations/global/metricsScopes/{parent|last|projectNumber}/projects/{id|projectNumber}'}

servicenetworking:
  services.connections.create: {behaviour: connect}
  services.connections.list: {behaviour: listConnections}
  services.connections.patch: {behaviour: patchConnection}
  services.connections.deleteConnection: {behaviour: disconnect}

serviceusage:
  services.generateServiceIdentity: {behaviour: generateIdentity}

sqladmin:
  sslCerts.insert: {behaviour: issueCertificate}

storage:
  projects.hmacKeys.create: {behaviour: issueHMACKey}
  projects.hmacKeys.delete: {behaviour: deleteHMACKey}
