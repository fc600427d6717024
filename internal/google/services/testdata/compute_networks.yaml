network:
  - declare:
      vpc compute/v1:Network: {autoCreateSubnetworks: false, description: main, routingConfig: {routingMode: REGIONAL}}
    calls: [networks.insert]
  - set: {vpc.mtu: 1500, vpc.routingConfig.routingMode: GLOBAL}
    plan: [update vpc mtu routingConfig.routingMode]
    calls: [networks.patch]
    holds: {vpc: {mtu: 1500, routingConfig: {routingMode: GLOBAL}}}
  - drift: {vpc: {mtu: 1400}}
    plan: [update vpc mtu]
    holds: {vpc: {mtu: 1500}}
  - set: {vpc.description: other}
    fails: no known way
    calls: []
  - set: {vpc.autoCreateSubnetworks: true}
    plan: [replace vpc autoCreateSubnetworks]
    warns: only when empty
    calls: [networks.insert, networks.delete]

subnetwork:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: false}
      nodes compute/v1:Subnetwork:
        name: nodes
        region: us-central1
        network: ${vpc.selfLink}
        ipCidrRange: 10.0.0.0/24
        secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.4.0.0/14}]
    calls: [networks.insert, subnetworks.insert]
  - set:
      nodes.ipCidrRange: 10.0.0.0/22
      nodes.privateIpGoogleAccess: true
      nodes.logConfig: {enable: true, flowSampling: 0.25}
      nodes.secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.4.0.0/14}, {rangeName: services, ipCidrRange: 10.8.0.0/20}]
    plan: [update nodes ipCidrRange logConfig privateIpGoogleAccess secondaryIpRanges]
    calls: [subnetworks.patch, subnetworks.expandIpCidrRange, subnetworks.setPrivateIpGoogleAccess]
    holds:
      nodes: {ipCidrRange: 10.0.0.0/22, privateIpGoogleAccess: true, logConfig: {flowSampling: 0.25}, secondaryIpRanges: [{}, {rangeName: services}]}
  - set:
      nodes.network: projects/demo/global/networks/vpc
      nodes.purpose: PRIVATE
      nodes.secondaryIpRanges: [{rangeName: services, ipCidrRange: 10.8.0.0/20}, {rangeName: pods, ipCidrRange: 10.4.0.0/14}]
    calls: []
  - drift: {nodes: {privateIpGoogleAccess: false}}
    plan: [update nodes privateIpGoogleAccess]
    holds: {nodes: {privateIpGoogleAccess: true}}
  - set: {nodes.privateIpGoogleAccess: null, nodes.secondaryIpRanges: null}
    plan: [update nodes privateIpGoogleAccess secondaryIpRanges]
    holds: {nodes: {privateIpGoogleAccess: false, secondaryIpRanges: null}}
  - set: {nodes.ipCidrRange: 10.1.0.0/22}
    plan: [replace nodes ipCidrRange]
    warns: loses that address
    calls: [subnetworks.delete, subnetworks.insert]

subnetwork that moves:
  - declare:
      vpc compute/v1:Network: {autoCreateSubnetworks: false}
      other compute/v1:Network: {autoCreateSubnetworks: false}
      nodes compute/v1:Subnetwork: {region: us-central1, network: "${vpc.selfLink}", ipCidrRange: 10.0.0.0/24}
  - set: {nodes.region: europe-west1}
    plan: [replace nodes region]
    warns: cannot overlap
    calls: [subnetworks.delete, subnetworks.insert]
  - set: {nodes.ipCidrRange: 10.1.0.0/24}
    plan: [replace nodes ipCidrRange]
    calls: [subnetworks.insert, subnetworks.delete]
  - set: {nodes.ipCidrRange: 10.2.0.0/24, nodes.secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.1.0.0/16}]}
    plan: [replace nodes ipCidrRange]
    calls: [subnetworks.delete, subnetworks.insert]
  - set: {nodes.network: "${other.selfLink}"}
    plan: [replace nodes network]
    calls: [subnetworks.insert, subnetworks.delete]
  - declare:
      second compute/v1:Subnetwork: {region: us-east1, network: "${other.selfLink}", ipCidrRange: 10.1.2.0/24}
    fails: overlaps

firewall:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: false}
      web compute/v1:Firewall:
        name: web
        network: ${vpc.selfLink}
        allowed: [{IPProtocol: tcp, ports: ["80", "443"]}, {IPProtocol: icmp}]
        sourceRanges: [130.211.0.0/22, 35.191.0.0/16]
        targetTags: [web]
    holds: {web: {direction: INGRESS, priority: 1000}}
  - set:
      web.allowed: [{IPProtocol: ICMP}, {IPProtocol: tcp, ports: ["443", "80"]}]
      web.sourceRanges: [35.191.0.0/16, 130.211.0.0/22]
      web.direction: INGRESS
    calls: []
  - set: {web.priority: 0, web.targetTags: null, web.disabled: true, web.allowed: [{IPProtocol: tcp, ports: ["443"]}]}
    plan: [update web allowed disabled priority targetTags]
    calls: [firewalls.patch]
    holds: {web: {priority: 0, targetTags: null, disabled: true, allowed: [{ports: ["443"]}]}}
  - drift: {web: {sourceRanges: [0.0.0.0/0]}}
    plan: [update web sourceRanges]
    holds: {web: {sourceRanges: [35.191.0.0/16, 130.211.0.0/22]}}
  - set: {web.direction: EGRESS, web.sourceRanges: null}
    plan: [replace web direction]
    calls: [firewalls.delete, firewalls.insert]

router with NAT:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: false}
      nodes compute/v1:Subnetwork: {region: us-central1, network: "${vpc.selfLink}", ipCidrRange: 10.0.0.0/24}
      egress compute/v1:Address: {name: egress, region: us-central1}
      router compute/v1:Router:
        region: us-central1
        network: ${vpc.selfLink}
        bgp: {asn: 64514}
        nats: [{name: nat, natIpAllocateOption: AUTO_ONLY, sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES}]
    holds: {router: {bgp: {keepaliveInterval: 20}, nats: [{type: PUBLIC}]}}
  - set:
      router.nats:
        - name: nat
          natIpAllocateOption: MANUAL_ONLY
          natIps: ["${egress.selfLink}"]
          sourceSubnetworkIpRangesToNat: LIST_OF_SUBNETWORKS
          subnetworks: [{name: "${nodes.selfLink}", sourceIpRangesToNat: [ALL_IP_RANGES]}]
    plan: ["update router nats[0].natIpAllocateOption nats[0].natIps nats[0].sourceSubnetworkIpRangesToNat nats[0].subnetworks"]
    calls: [routers.patch]
    holds: {router: {bgp: {asn: 64514}, nats: [{natIps: ["*/addresses/egress"]}]}}
  - drift: {router: {nats: null}}
    plan: [update router nats]
    holds: {router: {nats: [{natIpAllocateOption: MANUAL_ONLY}]}}
  - set: {router.nats: null}
    drop: [egress]
    plan: [update router nats, delete egress]
    calls: [routers.patch, addresses.delete]
    holds: {router: {nats: null}}

route:
  - declare:
      out compute/v1:Route:
        name: out
        network: global/networks/default
        destRange: 0.0.0.0/0
        nextHopGateway: global/gateways/default-internet-gateway
        tags: [a, b]
  - set: {out.priority: 1000, out.tags: [b, a]}
    calls: []
  - set: {out.priority: 100}
    plan: [replace out priority]
    calls: [routes.delete, routes.insert]
    holds: {out: {priority: 100}}

regional address:
  - declare:
      ip compute/v1:Address: {region: us-central1, labels: {team: web}}
    calls: [addresses.insert, addresses.setLabels]
    holds: {ip: {labels: {team: web}}}
  - set: {ip.labels: {owner: ops}, ip.addressType: EXTERNAL}
    plan: [update ip labels.owner labels.team]
    calls: [addresses.setLabels]
    holds: {ip: {labels: {owner: ops, team: null}}}
  - drift: {ip: {labels.owner: nobody}}
    plan: [update ip labels.owner]
    holds: {ip: {labels: {owner: ops}}}
  - set: {ip.networkTier: STANDARD}
    plan: [replace ip networkTier]
    warns: releases the IP address

global address:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: false}
      range compute/v1:GlobalAddress:
        {name: range, addressType: INTERNAL, purpose: VPC_PEERING, prefixLength: 20, network: "${vpc.selfLink}", labels: {use: sql}}
    calls: [networks.insert, globalAddresses.insert, globalAddresses.setLabels]
  - set: {range.prefixLength: 16}
    plan: [replace range prefixLength]
    warns: releases the IP address
    holds: {range: {prefixLength: 16, labels: {use: sql}}}

replacing a network of a fixed name:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: true}
      router compute/v1:Router: {name: router, region: us-central1, network: "${vpc.selfLink}"}
      ssh compute/v1:Firewall: {name: ssh, network: "${vpc.selfLink}", sourceTags: [bastion], allowed: [{IPProtocol: tcp, ports: ["22"]}]}
  - set: {vpc.autoCreateSubnetworks: false}
    plan: [replace vpc autoCreateSubnetworks, replace router, replace ssh]
    holds: {vpc: {autoCreateSubnetworks: false}, router: {network: "*/vpc"}, ssh: {network: "*/vpc"}}
