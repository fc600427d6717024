types:
  Bucket: &bucket
    evidence: judgment
    fields:
      - {path: retentionDays, assumed: "30", keeps: the log entries that are older than the new retention}
    also:
      - evidence: discovery
        unordered: [restrictedFields, indexConfigs]
        fields:
          - {path: retentionDays, min: 0, max: 3650}
          - {path: locked, order: ["false", "true"], assumed: "false", shrink: refuse, warning: "a lock is final, and fixes the retention"}
          - {path: analyticsEnabled, order: ["false", "true"], assumed: "false", shrink: refuse}
        # A locked bucket refuses a new retention, so the lock goes last.
        setters: [{method: patch, sets: [{path: locked, as: locked}]}]
  BillingAccountBucket: *bucket
  FolderBucket: *bucket
  OrganizationBucket: *bucket
  Sink: &sink
    evidence: discovery
    echoed: [filter]
    unordered: [exclusions]
    also: [{evidence: judgment, listsWhole: true}, {evidence: judgment, follows: {writerIdentity: [destination, uniqueWriterIdentity, customWriterIdentity]}}]
  BillingAccountSink: *sink
  FolderSink: *sink
  OrganizationSink: *sink
  Metric:
    evidence: terraform google_logging_metric
    unordered: [metricDescriptor.labels]
    limits: {parent: 1}
    fields:
      - {path: metricDescriptor.unit, assumed: "1"}
      - {path: "metricDescriptor.labels[*].valueType", assumed: STRING}
    also:
      - {evidence: judgment, listsWhole: true}
      - evidence: discovery
        createOnly: [metricDescriptor.metricKind, metricDescriptor.valueType]
        fields: [{path: metricDescriptor.metricKind, assumed: DELTA}, {path: metricDescriptor.valueType, assumed: INT64}]
      - {evidence: judgment, replaceWarning: the metric's history is lost}

collections:
  projects.metrics: {evidence: judgment, id: body}
  projects.sinks: {evidence: judgment, id: body}
  projects.exclusions: {evidence: judgment, id: body}
  projects.locations.buckets.views: {evidence: judgment, name: BucketView}
  folders.sinks: {evidence: judgment, id: body}
  folders.exclusions: {evidence: judgment, id: body}
  folders.locations.buckets.links: {evidence: judgment, name: FolderBucketLink}
  folders.locations.buckets.views: {evidence: judgment, name: FolderBucketView}
  organizations.sinks: {evidence: judgment, id: body}
  organizations.exclusions: {evidence: judgment, id: body}
  organizations.locations.buckets.links: {evidence: judgment, name: OrganizationBucketLink}
  organizations.locations.buckets.views: {evidence: judgment, name: OrganizationBucketView}
  billingAccounts.sinks: {evidence: judgment, id: body}
  billingAccounts.exclusions: {evidence: judgment, id: body}
  billingAccounts.locations.buckets.links: {evidence: judgment, name: BillingAccountBucketLink}
  billingAccounts.locations.buckets.views: {evidence: judgment, name: BillingAccountBucketView}
  sinks: {evidence: judgment, skip: it repeats the collections under each kind of parent}
  exclusions: {evidence: judgment, skip: it repeats the collections under each kind of parent}
  locations.buckets: {evidence: judgment, skip: it repeats the collections under each kind of parent}
  locations.buckets.links: {evidence: judgment, skip: it repeats the collections under each kind of parent}
  locations.buckets.views: {evidence: judgment, skip: it repeats the collections under each kind of parent}

holdings:
  evidence: judgment model-labelled
  data: [BillingAccountBucket, Bucket, FolderBucket, OrganizationBucket]
  none: [BillingAccountBucketLink, BillingAccountBucketView, BillingAccountExclusion, BillingAccountSavedQuery,
    BillingAccountSink, BucketView, Exclusion, FolderBucketLink, FolderBucketView, FolderExclusion, FolderLogScope,
    FolderSavedQuery, FolderSink, Link, LogScope, Metric, OrganizationBucketLink, OrganizationBucketView, OrganizationExclusion,
    OrganizationLogScope, OrganizationSavedQuery, OrganizationSink, SavedQuery, Sink]
