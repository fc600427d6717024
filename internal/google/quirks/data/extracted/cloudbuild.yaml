types:
  Connection:
    evidence: terraform google_cloudbuildv2_connection
    immutable: [bitbucketCloudConfig.webhookSecretSecretVersion]
  GlobalTrigger:
    evidence: terraform google_cloudbuild_trigger
    outputOnly: [pubsubConfig.state, webhookConfig.state]
  Trigger:
    evidence: terraform google_cloudbuild_trigger
    outputOnly: [pubsubConfig.state, webhookConfig.state]
