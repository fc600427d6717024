collections:
  regionNetworkFirewallPolicies: {id: body}
  networkFirewallPolicies: {id: body}
  firewallPolicies: {id: server}
  organizationSecurityPolicies: {id: server}
fields:
  Autoscaler.target: [required]
  Autoscaler.autoscalingPolicy: [required]
  AutoscalingPolicy.maxNumReplicas: [required]
  # Marked as output, yet taken on insert.
  InstanceGroupManager.namedPorts: [not output only]
  InstanceGroup.namedPorts: [not output only]
  InstanceGroup.network: [not output only]
  # Marked as output, yet set through methods of their own.
  BackendService.securityPolicy: [not output only]
  BackendService.edgeSecurityPolicy: [not output only]
  BackendBucket.edgeSecurityPolicy: [not output only]
  TargetPool.securityPolicy: [not output only]
patterns:
  NodeTemplate.name: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
  NodeGroup.name: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
