errors: both
keepZeros: true
kinds:
  managedZones:
    pattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
    required: [dnsName]
    patterns: {dnsName: '.+\.'}
    defaults:
      visibility: public
      cloudLoggingConfig: {}
      creationTime: '{now}'
      nameServers: [ns-cloud-a1.googledomains.com., ns-cloud-a2.googledomains.com., ns-cloud-a3.googledomains.com., ns-cloud-a4.googledomains.com.]
    immutable: [dnsName, visibility]
    vanishing: [privateVisibilityConfig]
    mustBeEmpty: true
    spawns:
      - name: '{name}/rrsets/{.dnsName}/NS'
        body: {name: '{.dnsName}', type: NS, ttl: 21600, rrdatas: '{.nameServers}'}
      - name: '{name}/rrsets/{.dnsName}/SOA'
        body: {name: '{.dnsName}', type: SOA, ttl: 21600, rrdatas: ['{.nameServers.0} cloud-dns-hostmaster.google.com. 1 21600 3600 259200 300']}
  changes:
    methods: {create: {behaviour: changeRecords}}
  rrsets:
    idFrom: name
    pattern: '.+\.'
    immutable: [type]
    wholePatch: true
    neighbours: {group: '{parent} {.name}', alone: {type: CNAME}}
    exclusive: [[rrdatas, routingPolicy]]
