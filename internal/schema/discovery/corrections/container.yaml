collections:
  projects.locations.clusters: {id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
  projects.locations.clusters.nodePools: {id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
  projects.zones.clusters: {id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
  projects.zones.clusters.nodePools: {id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
fields:
  Cluster.conditions: [output only]
  MaintenancePolicy.resourceVersion: [lock]
  UpdateNodePoolRequest.imageType: [not required]
  UpdateNodePoolRequest.nodeVersion: [not required]
