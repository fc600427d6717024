types:
  BillingAccountBucketLink:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  FolderBucketLink:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  Link:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  Metric:
    evidence: terraform google_logging_metric
    immutable: ["metricDescriptor.labels[*].key", "metricDescriptor.labels[*].valueType"]
    limits: {parent: 1}
    unordered: [metricDescriptor.labels]
  OrganizationBucketLink:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
