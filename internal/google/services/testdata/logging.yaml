sink and metric:
  - declare:
      audit logging/v2:Sink: {destination: storage.googleapis.com/audit, exclusions: [{name: a, filter: a}, {name: b, filter: b}]}
      errors logging/v2:Metric: {filter: severity>=ERROR}
  - set: {audit.exclusions: [{name: b, filter: b}, {name: a, filter: a}], errors.metricDescriptor: {metricKind: DELTA, valueType: INT64}}
    calls: []
  - set: {audit.filter: severity>=WARNING}
    plan: [update audit filter]
    holds: {audit: {filter: severity>=WARNING, destination: storage.googleapis.com/audit}}
  - set: {errors.metricDescriptor.valueType: DISTRIBUTION}
    fails: metricDescriptor.valueType
    calls: []

sink and its grant:
  - declare:
      logs storage/v1:Bucket: {name: logs}
      audit logging/v2:FolderSink: {folderId: "1234", destination: storage.googleapis.com/logs}
      writer storage/v1:BucketIamMember: {name: "${logs.name}", role: roles/storage.objectCreator, member: "${audit.writerIdentity}"}
  - set: {audit.filter: severity>=WARNING}
    plan: [update audit filter]
  - set: {audit.destination: storage.googleapis.com/other}
    plan: [update audit destination, replace writer member]

bucket:
  - declare:
      logs logging/v2:Bucket: {location: global, retentionDays: 60}
  - set: {logs.retentionDays: 90, logs.locked: true}
    plan: [update logs locked retentionDays]
    warns: a lock is final
    calls: [buckets.patch, buckets.patch]
    holds: {logs: {locked: true, retentionDays: 90}}
  - set: {logs.locked: null}
    fails: can only rise
    calls: []
