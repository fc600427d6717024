kinds:
  buckets:
    defaults: {retentionDays: 30}
    ranges: {retentionDays: [1, 3650]}
    updateCases:
      - {changed: [retentionDays, locked], when: {resource.locked: 'true'}, refuse: The bucket is locked.}
      - {changed: [analyticsEnabled], when: {resource.analyticsEnabled: 'true'}, refuse: Log analytics cannot be turned off.}
  sinks:
    defaults: {writerIdentity: 'serviceAccount:service-{uid}@gcp-sa-logging.iam.gserviceaccount.com'}
  metrics:
    defaults: {metricDescriptor.metricKind: DELTA, metricDescriptor.valueType: INT64, metricDescriptor.unit: '1'}
    immutable: [metricDescriptor.metricKind, metricDescriptor.valueType]
