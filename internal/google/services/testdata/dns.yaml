public zone:
  - declare:
      site dns/v1:ManagedZone: {dnsName: example.com., description: the site, labels: {team: web}}
      www dns/v1:ResourceRecordSet: {managedZone: "${site.name}", name: "www.${site.dnsName}", type: A, ttl: 300, rrdatas: [192.0.2.2, 192.0.2.1]}
      text dns/v1:ResourceRecordSet: {managedZone: "${site.name}", name: "www.${site.dnsName}", type: TXT, ttl: 0, rrdatas: ['"v=spf1 -all"']}
      any dns/v1:ResourceRecordSet: {managedZone: "${site.name}", name: "*.${site.dnsName}", type: CNAME, ttl: 60, rrdatas: [www.example.com.]}
    calls: [managedZones.create, resourceRecordSets.create, resourceRecordSets.create, resourceRecordSets.create]
  - set: {www.rrdatas: [192.0.2.1, 192.0.2.2], site.visibility: public}
    calls: []
  - set: {site.description: our site, site.labels.team: null, site.dnssecConfig.state: "on"}
    plan: [update site description dnssecConfig labels.team]
    calls: [managedZones.patch]
    holds: {site: {description: our site, labels: null, dnssecConfig: {state: "on"}}}
  - set: {www.ttl: 600}
    plan: [update www ttl]
    calls: [resourceRecordSets.patch]
    holds: {www: {ttl: 600, rrdatas: ["*", "*"]}}
  - drift: {www: {rrdatas: [203.0.113.9]}}
    plan: [update www rrdatas]
    holds: {www: {rrdatas: [192.0.2.1, 192.0.2.2]}}
  - set: {www.rrdatas: null, www.routingPolicy.wrr.items: [{weight: 1, rrdatas: [192.0.2.1]}]}
    plan: [update www routingPolicy rrdatas]
    holds: {www: {rrdatas: null, routingPolicy: {wrr: {items: [{weight: 1}]}}}}
  - set: {www.name: www.example.com}
    fails: www.example.com
    calls: []
  - set: {site.dnsName: example.org.}
    plan: [replace site dnsName, replace www managedZone name, replace text managedZone name, replace any managedZone name]
    warns: name servers

record that changes type:
  - declare:
      site dns/v1:ManagedZone: {dnsName: example.com., description: the site}
      www dns/v1:ResourceRecordSet: {managedZone: "${site.name}", name: www.example.com., type: A, ttl: 300, rrdatas: [192.0.2.1]}
  - set: {www.type: AAAA, www.rrdatas: ["2001:db8::1"]}
    plan: [replace www type]
    calls: [resourceRecordSets.create, resourceRecordSets.delete]
  - set: {www.type: CNAME, www.rrdatas: [example.org.]}
    plan: [replace www type]
    warns: cannot hold a CNAME
    calls: [resourceRecordSets.delete, resourceRecordSets.create]
  - set: {www.type: A, www.rrdatas: [192.0.2.1]}
    plan: [replace www type]
    calls: [resourceRecordSets.delete, resourceRecordSets.create]
  - set: {www.name: web.example.com., www.type: CNAME, www.rrdatas: [example.org.]}
    plan: [replace www name type]
    calls: [resourceRecordSets.create, resourceRecordSets.delete]
  - declare:
      text dns/v1:ResourceRecordSet: {managedZone: "${site.name}", name: web.example.com., type: TXT, ttl: 300, rrdatas: [a]}
    fails: cannot exist beside

private zone:
  - declare:
      vpc compute/v1:Network: {autoCreateSubnetworks: false}
      inside dns/v1:ManagedZone:
        dnsName: corp.internal.
        description: inside
        visibility: private
        privateVisibilityConfig: {networks: [{networkUrl: "${vpc.selfLink}"}]}
  - set: {inside.privateVisibilityConfig: null, inside.visibility: null}
    plan: [replace inside visibility]
    holds: {inside: {visibility: public}}
