types:
  AccessLevel:
    evidence: discovery
    everything:
      - {path: "basic.conditions[*].ipSubnetworks", means: every address, unless: [vpcNetworkSources]}
      - {path: "basic.conditions[*].members", means: every user}
      - {path: "basic.conditions[*].regions", means: every region}

holdings:
  evidence: judgment model-labelled
  none: [ServicePerimeterDryRunProject, ServicePerimeterProject,
    AccessLevel, AccessPolicy, AuthorizedOrgsDesc, GcpUserAccessBinding, ServicePerimeter]
