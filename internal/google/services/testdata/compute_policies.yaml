security policy:
  - declare:
      armor compute/v1:SecurityPolicy:
        labels: {team: edge}
        rules:
          - &office {priority: 2000, action: allow, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: [192.0.2.0/24]}}}
          - &bots {priority: 1000, action: deny(403), description: bots, match: {expr: {expression: "origin.asn == 64496"}}}
    holds: {armor: {labels: {team: edge}, rules: [{priority: 1000}, {priority: 2000}, {priority: 2147483647}]}}
  - set: {armor.rules: [*bots, *office]}
    calls: []
  - set:
      armor.rules:
        - *bots
        - *office
        - &first {priority: 0, action: deny(404), match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: [198.51.100.0/24]}}}
    plan: [update armor rules]
    calls: [securityPolicies.addRule]
    holds: {armor: {rules: [{priority: 0}, {}, {}, {}]}}
  - set: {"armor.rules[0].action": deny(404), "armor.rules[0].description": null}
    plan: ["update armor rules[0].action rules[0].description"]
    calls: [securityPolicies.patchRule]
    holds: {armor: {rules: [{}, {action: deny(404), description: null}, {}, {}]}}
  - set:
      armor.rules:
        - *office
        - *first
        - {priority: 2147483647, action: deny(403), match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}
    plan: [update armor rules]
    calls: [securityPolicies.patchRule, securityPolicies.removeRule]
    holds: {armor: {rules: [{priority: 0}, {priority: 2000}, {action: deny(403)}]}}
  - set: {armor.description: front door}
    plan: [update armor description]
    calls: [securityPolicies.patch]
  - set: {armor.type: CLOUD_ARMOR_EDGE}
    plan: [replace armor type]

regional security policy:
  - declare:
      armor compute/v1:RegionSecurityPolicy: {region: us-central1, rules: [*office]}
  - drift:
      armor:
        rules: [*bots, {priority: 2147483647, action: allow, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}]
    plan: [update armor rules]
    calls: [regionSecurityPolicies.addRule, regionSecurityPolicies.removeRule]
    holds: {armor: {rules: [{priority: 2000}, {priority: 2147483647}]}}

network firewall policy:
  - declare:
      vpc compute/v1:Network: {name: vpc, autoCreateSubnetworks: false}
      policy compute/v1:NetworkFirewallPolicy:
        rules:
          - &ssh
            priority: 100
            action: allow
            direction: INGRESS
            match: {srcIpRanges: [35.235.240.0/20], layer4Configs: [{ipProtocol: tcp, ports: ["22"]}]}
        associations: [{name: vpc, attachmentTarget: "${vpc.selfLink}"}]
    calls: [networks.insert, networkFirewallPolicies.insert, addRule, addAssociation]
    holds: {policy: {rules: [{priority: 100}, {}, {}, {}, {}], associations: [{attachmentTarget: "*/networks/vpc"}]}}
  - set: {"policy.rules[0].enableLogging": true}
    plan: ["update policy rules[0].enableLogging"]
    calls: [networkFirewallPolicies.patchRule]
    holds: {policy: {rules: [{enableLogging: true}, {}, {}, {}, {}]}}
  - set: {policy.rules: null, policy.associations: null}
    plan: [update policy associations rules]
    calls: [removeRule, removeAssociation]
    holds: {policy: {rules: [{priority: 2147483644}, {}, {}, {}], associations: null}}

regional firewall policy:
  - declare:
      policy compute/v1:RegionNetworkFirewallPolicy: {region: us-central1}
  - set: {policy.rules: [*ssh], policy.description: bastion}
    plan: [update policy description rules]
    calls: [regionNetworkFirewallPolicies.patch, regionNetworkFirewallPolicies.addRule]
    holds: {policy: {description: bastion, rules: [{priority: 100}, {}, {}, {}, {}]}}

hierarchical firewall policy:
  - declare:
      policy compute/v1:FirewallPolicy: {parentId: organizations/1234, shortName: baseline, rules: [*ssh]}
    calls: [firewallPolicies.insert, firewallPolicies.addRule]
  - set: {policy.description: for all projects}
    plan: [update policy description]
    calls: [firewallPolicies.patch]
    holds: {policy: {description: for all projects, rules: [{priority: 100}, {}, {}, {}, {}]}}
  - set: {policy.shortName: strict}
    plan: [replace policy shortName]
