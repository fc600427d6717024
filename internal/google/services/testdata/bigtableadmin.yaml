instance and table:
  - declare:
      main bigtableadmin/v2:Instance:
        instanceId: main
        displayName: Main
        clusters: {one: {location: projects/demo/locations/us-central1-a, serveNodes: 1}}
      events bigtableadmin/v2:Table: {instanceId: "${main.instanceId}", tableId: events, columnFamilies: {raw: {}}}
  - set: {main.labels: {team: data}, main.clusters.one.serveNodes: 3}
    plan: [update main clusters.one.serveNodes labels.team]
    calls: [instances.partialUpdateInstance, clusters.partialUpdateCluster]
    holds: {main: {labels: {team: data}}}
  - set: {main.clusters.one.location: projects/demo/locations/us-central1-b}
    fails: clusters.one.location
    calls: []
  - set: {main.clusters: {two: {location: projects/demo/locations/us-central1-b, serveNodes: 3}}}
    plan: [update main clusters.one clusters.two]
    calls: [clusters.create, clusters.delete]
    holds: {clusters/two: {serveNodes: 3}}
  - set: {main.clusters.two.serveNodes: 5}
    plan: [update main clusters.two.serveNodes]
    holds: {clusters/two: {serveNodes: 5, location: "*us-central1-b"}}
  - set: {main.type: DEVELOPMENT}
    fails: can only rise
    calls: []
  - set: {events.columnFamilies: {raw: {gcRule: {maxNumVersions: 2}}, daily: {}}, events.deletionProtection: true}
    plan: [update events columnFamilies.daily columnFamilies.raw.gcRule deletionProtection]
    calls: [tables.patch, tables.modifyColumnFamilies, tables.modifyColumnFamilies]
    holds: {events: {columnFamilies: {raw: {gcRule: {maxNumVersions: 2}}, daily: {}}}}
  - set: {events.columnFamilies.raw: null, events.deletionProtection: false}
    plan: [update events columnFamilies.raw deletionProtection]
    holds: {events: {columnFamilies: {raw: null, daily: {}}}}
