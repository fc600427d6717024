types:
  DeidentifyTemplate:
    evidence: terraform google_data_loss_prevention_deidentify_template
    exclusive: [[deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]]
    secret: [
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key"]
    not:
      required: [
        "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey",
        "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey"]
  DiscoveryConfig:
    evidence: terraform google_data_loss_prevention_discovery_config
    exclusive: [[otherCloudStartingLocation.awsLocation.accountId, otherCloudStartingLocation.awsLocation.allAssetInventoryAssets]]
    not:
      required: ["targets[*].bigQueryTarget.filter", "targets[*].cloudStorageTarget.filter.collection.includeRegexes.patterns",
        "targets[*].cloudStorageTarget.filter.collection.includeTags.tagFilters",
        "targets[*].cloudStorageTarget.filter.cloudStorageResourceReference.bucketName",
        "targets[*].cloudStorageTarget.filter.cloudStorageResourceReference.projectId", "targets[*].otherCloudTarget.dataSourceType",
        "targets[*].otherCloudTarget.filter.singleResource.amazonS3Bucket.awsAccount.accountId",
        "targets[*].otherCloudTarget.filter.singleResource.amazonS3Bucket.bucketName", status]
  DlpJob:
    evidence: terraform google_data_loss_prevention_deidentify_template
    secret: [
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key"]
  GlobalDeidentifyTemplate:
    evidence: terraform google_data_loss_prevention_deidentify_template
    exclusive: [[deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]]
    secret: [
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key"]
    not:
      required: [
        "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey",
        "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey"]
  GlobalDlpJob:
    evidence: terraform google_data_loss_prevention_deidentify_template
    secret: [
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotImageRedactTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "actionDetails[*].deidentifyDetails.requestedOptions.snapshotStructuredDeidentifyTemplate.deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key"]
  GlobalInspectTemplate:
    evidence: terraform google_data_loss_prevention_inspect_template
    immutable: ["inspectConfig.customInfoTypes[*].surrogateType"]
  GlobalJobTrigger:
    evidence: terraform google_data_loss_prevention_job_trigger
    exclusive:
      - [inspectJob.storageConfig.cloudStorageOptions.fileSet.regexFileSet, inspectJob.storageConfig.cloudStorageOptions.fileSet.url]
      - [inspectJob.storageConfig.timespanConfig.enableAutoPopulationOfTimespanConfig, inspectJob.storageConfig.timespanConfig.startTime]
    outputOnly: ["inspectJob.inspectConfig.customInfoTypes[*].storedType.createTime"]
  InspectTemplate:
    evidence: terraform google_data_loss_prevention_inspect_template
    immutable: ["inspectConfig.customInfoTypes[*].surrogateType"]
  JobTrigger:
    evidence: terraform google_data_loss_prevention_job_trigger
    exclusive:
      - [inspectJob.storageConfig.cloudStorageOptions.fileSet.regexFileSet, inspectJob.storageConfig.cloudStorageOptions.fileSet.url]
    outputOnly: ["inspectJob.inspectConfig.customInfoTypes[*].storedType.createTime"]
  OrganizationDeidentifyTemplate:
    evidence: terraform google_data_loss_prevention_deidentify_template
    exclusive: [[deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]]
    secret: [
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key"]
    not:
      required: [
        "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey",
        "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey"]
  OrganizationDiscoveryConfig:
    evidence: terraform google_data_loss_prevention_discovery_config
    exclusive: [[otherCloudStartingLocation.awsLocation.accountId, otherCloudStartingLocation.awsLocation.allAssetInventoryAssets]]
    not:
      required: ["targets[*].bigQueryTarget.filter", "targets[*].cloudStorageTarget.filter.collection.includeRegexes.patterns",
        "targets[*].cloudStorageTarget.filter.collection.includeTags.tagFilters",
        "targets[*].cloudStorageTarget.filter.cloudStorageResourceReference.bucketName",
        "targets[*].cloudStorageTarget.filter.cloudStorageResourceReference.projectId", "targets[*].otherCloudTarget.dataSourceType",
        "targets[*].otherCloudTarget.filter.singleResource.amazonS3Bucket.awsAccount.accountId",
        "targets[*].otherCloudTarget.filter.singleResource.amazonS3Bucket.bucketName", status]
  OrganizationGlobalInspectTemplate:
    evidence: terraform google_data_loss_prevention_inspect_template
    immutable: ["inspectConfig.customInfoTypes[*].surrogateType"]
  OrganizationInspectTemplate:
    evidence: terraform google_data_loss_prevention_inspect_template
    immutable: ["inspectConfig.customInfoTypes[*].surrogateType"]
  OrganizationJobTrigger:
    evidence: terraform google_data_loss_prevention_job_trigger
    exclusive:
      - [inspectJob.storageConfig.cloudStorageOptions.fileSet.regexFileSet, inspectJob.storageConfig.cloudStorageOptions.fileSet.url]
      - [inspectJob.storageConfig.timespanConfig.enableAutoPopulationOfTimespanConfig, inspectJob.storageConfig.timespanConfig.startTime]
    outputOnly: ["inspectJob.inspectConfig.customInfoTypes[*].storedType.createTime"]
  OrganizationsDeidentifyTemplate:
    evidence: terraform google_data_loss_prevention_deidentify_template
    exclusive: [[deidentifyConfig.imageTransformations, deidentifyConfig.infoTypeTransformations, deidentifyConfig.recordTransformations]]
    secret: [
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].infoTypeTransformations.transformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoDeterministicConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoHashConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey.unwrapped.key",
      "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.dateShiftConfig.cryptoKey.unwrapped.key"]
    not:
      required: [
        "deidentifyConfig.infoTypeTransformations.transformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey",
        "deidentifyConfig.recordTransformations.fieldTransformations[*].primitiveTransformation.cryptoReplaceFfxFpeConfig.cryptoKey"]
