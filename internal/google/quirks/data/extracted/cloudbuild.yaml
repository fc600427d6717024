types:
  Connection:
    evidence: terraform google_cloudbuildv2_connection
    exclusive: [[bitbucketCloudConfig, bitbucketDataCenterConfig, githubConfig, githubEnterpriseConfig, gitlabConfig]]
    immutable: [bitbucketCloudConfig.webhookSecretSecretVersion]
  GlobalTrigger:
    evidence: terraform google_cloudbuild_trigger
    exclusive:
      - [bitbucketServerTriggerConfig.pullRequest, bitbucketServerTriggerConfig.push]
      - [bitbucketServerTriggerConfig.push.branch, bitbucketServerTriggerConfig.push.tag]
      - [build, filename, gitFileSource]
      - [build.source.repoSource.branchName, build.source.repoSource.commitSha, build.source.repoSource.tagName]
      - [github.pullRequest, github.push]
      - [github.push.branch, github.push.tag]
      - [triggerTemplate.branchName, triggerTemplate.commitSha, triggerTemplate.tagName]
    outputOnly: [pubsubConfig.state, webhookConfig.state]
  Trigger:
    evidence: terraform google_cloudbuild_trigger
    exclusive:
      - [bitbucketServerTriggerConfig.pullRequest, bitbucketServerTriggerConfig.push]
      - [bitbucketServerTriggerConfig.push.branch, bitbucketServerTriggerConfig.push.tag]
      - [build, filename, gitFileSource]
      - [build.source.repoSource.branchName, build.source.repoSource.commitSha, build.source.repoSource.tagName]
      - [github.pullRequest, github.push]
      - [github.push.branch, github.push.tag]
      - [triggerTemplate.branchName, triggerTemplate.commitSha, triggerTemplate.tagName]
    outputOnly: [pubsubConfig.state, webhookConfig.state]
