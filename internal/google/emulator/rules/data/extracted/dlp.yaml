types:
  DeidentifyTemplate:
    - evidence: terraform google_data_loss_prevention_deidentify_template
      exclusive:
        - [deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]
  DiscoveryConfig:
    - evidence: terraform google_data_loss_prevention_discovery_config
      exclusive: [[otherCloudStartingLocation.awsLocation.accountId, otherCloudStartingLocation.awsLocation.allAssetInventoryAssets]]
  GlobalDeidentifyTemplate:
    - evidence: terraform google_data_loss_prevention_deidentify_template
      exclusive:
        - [deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]
  GlobalJobTrigger:
    - evidence: terraform google_data_loss_prevention_job_trigger
      exclusive:
        - [inspectJob.storageConfig.cloudStorageOptions.fileSet.regexFileSet, inspectJob.storageConfig.cloudStorageOptions.fileSet.url]
        - [inspectJob.storageConfig.timespanConfig.enableAutoPopulationOfTimespanConfig,
          inspectJob.storageConfig.timespanConfig.startTime]
  JobTrigger:
    - evidence: terraform google_data_loss_prevention_job_trigger
      exclusive:
        - [inspectJob.storageConfig.cloudStorageOptions.fileSet.regexFileSet, inspectJob.storageConfig.cloudStorageOptions.fileSet.url]
  OrganizationDeidentifyTemplate:
    - evidence: terraform google_data_loss_prevention_deidentify_template
      exclusive:
        - [deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]
  OrganizationDiscoveryConfig:
    - evidence: terraform google_data_loss_prevention_discovery_config
      exclusive: [[otherCloudStartingLocation.awsLocation.accountId, otherCloudStartingLocation.awsLocation.allAssetInventoryAssets]]
  OrganizationJobTrigger:
    - evidence: terraform google_data_loss_prevention_job_trigger
      exclusive:
        - [inspectJob.storageConfig.cloudStorageOptions.fileSet.regexFileSet, inspectJob.storageConfig.cloudStorageOptions.fileSet.url]
        - [inspectJob.storageConfig.timespanConfig.enableAutoPopulationOfTimespanConfig,
          inspectJob.storageConfig.timespanConfig.startTime]
  OrganizationsDeidentifyTemplate:
    - evidence: terraform google_data_loss_prevention_deidentify_template
      exclusive:
        - [deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]
