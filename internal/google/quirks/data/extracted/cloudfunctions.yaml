versions:
  v2:
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        exclusive: [[serviceConfig.directVpcNetworkInterface, serviceConfig.vpcConnector]]
        immutable: [buildConfig.source.repoSource.projectId]
  v2alpha:
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        exclusive: [[serviceConfig.directVpcNetworkInterface, serviceConfig.vpcConnector]]
        immutable: [buildConfig.source.repoSource.projectId]
  v2beta:
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        exclusive: [[serviceConfig.directVpcNetworkInterface, serviceConfig.vpcConnector]]
        immutable: [buildConfig.source.repoSource.projectId]
