network:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: false, mtu: 1460, routingConfig: {routingMode: REGIONAL}}
    calls: [networks.insert]
  - set: {vpc.mtu: 1500, vpc.routingConfig.routingMode: GLOBAL}
    plan: [update vpc mtu routingConfig.routingMode]
    calls: [networks.patch]
    holds: {vpc: {mtu: 1500, routingConfig: {routingMode: GLOBAL}}}
  - drift: {vpc: {mtu: 1400}}
    plan: [update vpc mtu]
    holds: {vpc: {mtu: 1500}}
