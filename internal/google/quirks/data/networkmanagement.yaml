holdings:
  evidence: judgment model-labelled
  data: [NetworkMonitoringProvider]
  none: [ConnectivityTest, OrganizationVpcFlowLogsConfig, VpcFlowLogsConfig]
