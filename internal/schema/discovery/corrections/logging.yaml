collections:
  projects.metrics: {id: body}
  projects.sinks: {id: body}
  projects.exclusions: {id: body}
  projects.locations.buckets.views: {name: BucketView}
  folders.sinks: {id: body}
  folders.exclusions: {id: body}
  folders.locations.buckets.links: {name: FolderBucketLink}
  folders.locations.buckets.views: {name: FolderBucketView}
  organizations.sinks: {id: body}
  organizations.exclusions: {id: body}
  organizations.locations.buckets.links: {name: OrganizationBucketLink}
  organizations.locations.buckets.views: {name: OrganizationBucketView}
  billingAccounts.sinks: {id: body}
  billingAccounts.exclusions: {id: body}
  billingAccounts.locations.buckets.links: {name: BillingAccountBucketLink}
  billingAccounts.locations.buckets.views: {name: BillingAccountBucketView}
  sinks: {skip: it repeats the collections under each kind of parent}
  exclusions: {skip: it repeats the collections under each kind of parent}
  locations.buckets: {skip: it repeats the collections under each kind of parent}
  locations.buckets.links: {skip: it repeats the collections under each kind of parent}
  locations.buckets.views: {skip: it repeats the collections under each kind of parent}
