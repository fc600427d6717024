types:
  Connector:
    - evidence: terraform google_vpc_access_connector
      immutable: [network, ipCidrRange, minThroughput, maxThroughput, subnet]
