types:
  Bucket: &bucket
    evidence: judgment
    fields:
      - {path: retentionDays, assumed: "30", keeps: the log entries that are older than the new retention}
  BillingAccountBucket: *bucket
  FolderBucket: *bucket
  OrganizationBucket: *bucket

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
