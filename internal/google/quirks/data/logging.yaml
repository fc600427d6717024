types:
  Bucket: &bucket
    fields:
      - {path: retentionDays, assumed: "30", keeps: the log entries that are older than the new retention}
  BillingAccountBucket: *bucket
  FolderBucket: *bucket
  OrganizationBucket: *bucket
