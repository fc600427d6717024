holdings:
  evidence: judgment model-labelled
  data: [Cluster, Datastore, PrivateCloud]
  none: [ExternalAccessRule, ExternalAddress, HcxActivationKey, LoggingServer, ManagementDnsZoneBinding, NetworkPeering,
    NetworkPolicy, PrivateConnection, VmwareEngineNetwork]
