# One object of each type, as Terraform and Purlin declare it, and edits that mean the same in both. Each edit starts from the
# declaration. Objects name each other by literal ids, so that no replacement spreads; Purlin makes them in this order.
#
# Where the plans differ, `differs` gives both, and the evidence for Purlin's.

- name: google_project_service
  type: serviceusage/v1:Service
  terraform: {service: pubsub.googleapis.com}
  purlin: {service: pubsub.googleapis.com}
  edits:
    - {terraform: {service: redis.googleapis.com}, purlin: {service: redis.googleapis.com}}
    - {terraform: {disable_on_destroy: true}, purlin: {disableOnDestroy: true}}

- name: google_service_account
  type: iam/v1:ServiceAccount
  terraform: {account_id: runner}
  purlin: {accountId: runner}
  edits:
    - {terraform: {display_name: Runner}, purlin: {displayName: Runner}}
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {disabled: true}, purlin: {disabled: true}}
    - {terraform: {account_id: walker}, purlin: {accountId: walker}}

- name: google_project_iam_member
  type: cloudresourcemanager/v3:ProjectIamMember
  terraform: {project: acme-prod, role: roles/viewer, member: "user:a@example.com"}
  purlin: {name: acme-prod, role: roles/viewer, member: "user:a@example.com"}
  edits:
    - {terraform: {role: roles/browser}, purlin: {role: roles/browser}}
    - {terraform: {member: "user:b@example.com"}, purlin: {member: "user:b@example.com"}}
    - {terraform: {condition: {title: never, expression: "false"}}, purlin: {condition: {title: never, expression: "false"}}}

- name: google_project_iam_binding
  type: cloudresourcemanager/v3:ProjectIamBinding
  terraform: {project: acme-prod, role: roles/logging.viewer, members: ["user:a@example.com"]}
  purlin: {name: acme-prod, role: roles/logging.viewer, members: ["user:a@example.com"]}
  edits:
    - {terraform: {role: roles/logging.admin}, purlin: {role: roles/logging.admin}}
    - {terraform: {members: ["user:b@example.com"]}, purlin: {members: ["user:b@example.com"]}}

- name: google_project_iam_custom_role
  type: iam/v1:Role
  terraform: {role_id: reader, title: Reader, permissions: [storage.objects.get]}
  purlin: {roleId: reader, title: Reader, includedPermissions: [storage.objects.get]}
  edits:
    - {terraform: {title: Looker}, purlin: {title: Looker}}
    - {terraform: {permissions: [storage.objects.list]}, purlin: {includedPermissions: [storage.objects.list]}}
    - {terraform: {stage: BETA}, purlin: {stage: BETA}}
    - {terraform: {role_id: looker}, purlin: {roleId: looker}}

- name: google_service_account_iam_member
  type: iam/v1:ServiceAccountIamMember
  terraform: {service_account_id: projects/acme-prod/serviceAccounts/runner@acme-prod.iam.gserviceaccount.com, role: roles/iam.serviceAccountUser, member: "user:a@example.com", depends_on: [google_service_account.it]}
  purlin: {name: projects/acme-prod/serviceAccounts/runner@acme-prod.iam.gserviceaccount.com, role: roles/iam.serviceAccountUser, member: "user:a@example.com"}
  edits:
    - {terraform: {role: roles/iam.workloadIdentityUser}, purlin: {role: roles/iam.workloadIdentityUser}}
    - {terraform: {member: "user:b@example.com"}, purlin: {member: "user:b@example.com"}}

- name: google_storage_bucket
  type: storage/v1:Bucket
  terraform: {name: acme-assets, location: EU}
  purlin: {name: acme-assets, location: EU}
  edits:
    - {terraform: {location: US}, purlin: {location: US}}
    - {terraform: {storage_class: NEARLINE}, purlin: {storageClass: NEARLINE}}
    - {terraform: {versioning: {enabled: true}}, purlin: {versioning: {enabled: true}}}
    - {terraform: {uniform_bucket_level_access: true}, purlin: {iamConfiguration.uniformBucketLevelAccess.enabled: true}}
    - {terraform: {lifecycle_rule: [{action: {type: Delete}, condition: {age: 30}}]}, purlin: {lifecycle.rule: [{action: {type: Delete}, condition: {age: 30}}]}}
    - {terraform: {hierarchical_namespace: {enabled: true}}, purlin: {hierarchicalNamespace: {enabled: true}}}
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}

- name: google_storage_bucket_iam_member
  type: storage/v1:BucketIamMember
  terraform: {bucket: acme-assets, role: roles/storage.objectViewer, member: "user:a@example.com", depends_on: [google_storage_bucket.it]}
  purlin: {name: acme-assets, role: roles/storage.objectViewer, member: "user:a@example.com"}
  edits:
    - {terraform: {role: roles/storage.objectAdmin}, purlin: {role: roles/storage.objectAdmin}}
    - {terraform: {member: allUsers}, purlin: {member: allUsers}}

- name: google_storage_bucket_object
  type: storage/v1:BucketObject
  terraform: {bucket: acme-assets, name: index.html, content: hello, depends_on: [google_storage_bucket.it]}
  purlin: {bucket: acme-assets, name: index.html, content: hello}
  edits:
    - {terraform: {content: goodbye}, purlin: {content: goodbye}}
    - {terraform: {name: home.html}, purlin: {name: home.html}}
    - terraform: {cache_control: no-store}
      purlin: {cacheControl: no-store}
      differs:
        terraform: replace
        purlin: update
        evidence: >-
          Discovery: objects.patch changes the metadata of an object, and cacheControl is not marked immutable.
    - {terraform: {temporary_hold: true}, purlin: {temporaryHold: true}}

- name: google_compute_network
  type: compute/v1:Network
  terraform: {name: vpc, auto_create_subnetworks: false}
  purlin: {name: vpc, autoCreateSubnetworks: false}
  edits:
    - {terraform: {mtu: 1500}, purlin: {mtu: 1500}}
    - {terraform: {routing_mode: GLOBAL}, purlin: {routingConfig.routingMode: GLOBAL}}
    - {terraform: {auto_create_subnetworks: true}, purlin: {autoCreateSubnetworks: true}}
    - terraform: {description: other}
      purlin: {description: other}
      differs:
        terraform: replace
        purlin: refuse
        refusal: no known way
        evidence: >-
          Google refuses the update (hashicorp/terraform-provider-google issue 847). A description is not worth a new network,
          so Purlin asks for ReplaceOnChanges.
    - {terraform: {name: other}, purlin: {name: other}}

- name: google_compute_subnetwork
  type: compute/v1:Subnetwork
  terraform: {name: nodes, network: projects/acme-prod/global/networks/vpc, ip_cidr_range: 10.0.0.0/22, depends_on: [google_compute_network.it]}
  purlin: {name: nodes, region: us-central1, network: projects/acme-prod/global/networks/vpc, ipCidrRange: 10.0.0.0/22}
  edits:
    - {terraform: {ip_cidr_range: 10.0.0.0/20}, purlin: {ipCidrRange: 10.0.0.0/20}}
    - {terraform: {ip_cidr_range: 10.0.0.0/24}, purlin: {ipCidrRange: 10.0.0.0/24}}
    - {terraform: {private_ip_google_access: true}, purlin: {privateIpGoogleAccess: true}}
    - {terraform: {secondary_ip_range: [{range_name: pods, ip_cidr_range: 10.4.0.0/14}]}, purlin: {secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.4.0.0/14}]}}
    - {terraform: {log_config: {flow_sampling: 0.25}}, purlin: {logConfig: {enable: true, flowSampling: 0.25}}}
    - {terraform: {region: europe-west1}, purlin: {region: europe-west1}}
    - terraform: {description: other}
      purlin: {description: other}
      differs:
        terraform: replace
        purlin: refuse
        refusal: no known way
        evidence: >-
          Discovery: it can be set only at creation. A description is not worth a new subnetwork, so Purlin asks for
          ReplaceOnChanges.

- name: google_compute_firewall
  type: compute/v1:Firewall
  terraform: {name: ssh, network: projects/acme-prod/global/networks/vpc, source_ranges: [10.0.0.0/8], allow: [{protocol: tcp, ports: ["22"]}], depends_on: [google_compute_network.it]}
  purlin: {name: ssh, network: projects/acme-prod/global/networks/vpc, sourceRanges: [10.0.0.0/8], allowed: [{IPProtocol: tcp, ports: ["22"]}]}
  edits:
    - {terraform: {"allow[0].ports": ["2222"]}, purlin: {"allowed[0].ports": ["2222"]}}
    - {terraform: {source_ranges: [10.0.0.0/16]}, purlin: {sourceRanges: [10.0.0.0/16]}}
    - {terraform: {priority: 100}, purlin: {priority: 100}}
    - {terraform: {direction: EGRESS}, purlin: {direction: EGRESS}}
    - terraform: {network: projects/acme-prod/global/networks/default}
      purlin: {network: projects/acme-prod/global/networks/default}
      differs:
        terraform: update
        purlin: replace
        evidence: >-
          Judgment: a rule cannot move between networks, and the provider only lacks the mark. A replacement is right in either
          case, as a rule holds no data.
    - {terraform: {description: other}, purlin: {description: other}}

- name: google_compute_address
  type: compute/v1:Address
  terraform: {name: egress}
  purlin: {name: egress, region: us-central1}
  edits:
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {network_tier: STANDARD}, purlin: {networkTier: STANDARD}}
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {address_type: INTERNAL}, purlin: {addressType: INTERNAL}}

- name: google_compute_global_address
  type: compute/v1:GlobalAddress
  terraform: {name: front}
  purlin: {name: front}
  edits:
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {ip_version: IPV6}, purlin: {ipVersion: IPV6}}
    - {terraform: {description: other}, purlin: {description: other}}

- name: google_compute_router
  type: compute/v1:Router
  terraform: {name: edge, network: projects/acme-prod/global/networks/vpc, bgp: {asn: 64514}, depends_on: [google_compute_network.it]}
  purlin: {name: edge, region: us-central1, network: projects/acme-prod/global/networks/vpc, bgp: {asn: 64514}}
  edits:
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {bgp.keepalive_interval: 30}, purlin: {bgp.keepaliveInterval: 30}}
    - {terraform: {network: projects/acme-prod/global/networks/default}, purlin: {network: projects/acme-prod/global/networks/default}}
    - {terraform: {bgp.asn: 64515}, purlin: {bgp.asn: 64515}}

- name: google_compute_route
  type: compute/v1:Route
  terraform: {name: out, network: projects/acme-prod/global/networks/vpc, dest_range: 0.0.0.0/0, next_hop_gateway: default-internet-gateway, depends_on: [google_compute_network.it]}
  purlin: {name: out, network: projects/acme-prod/global/networks/vpc, destRange: 0.0.0.0/0, nextHopGateway: projects/acme-prod/global/gateways/default-internet-gateway}
  edits:
    - {terraform: {priority: 100}, purlin: {priority: 100}}
    - {terraform: {dest_range: 192.0.2.0/24}, purlin: {destRange: 192.0.2.0/24}}
    - {terraform: {tags: [web]}, purlin: {tags: [web]}}

- name: google_compute_disk
  type: compute/v1:Disk
  terraform: {name: data, size: 50, type: pd-balanced}
  purlin: {name: data, sizeGb: 50, type: zones/us-central1-a/diskTypes/pd-balanced}
  edits:
    - {terraform: {size: 100}, purlin: {sizeGb: 100}}
    - terraform: {size: 20}
      purlin: {sizeGb: 20}
      differs:
        terraform: replace
        purlin: refuse
        refusal: sizeGb
        evidence: >-
          Discovery: disks.resize only grows a disk. A replacement would lose its data.
    - {terraform: {type: pd-ssd}, purlin: {type: zones/us-central1-a/diskTypes/pd-ssd}}
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {zone: us-central1-b}, purlin: {zone: us-central1-b}}
    - terraform: {description: other}
      purlin: {description: other}
      differs:
        terraform: replace
        purlin: refuse
        refusal: no known way
        evidence: >-
          Neither tool knows a way to change it in place. A replacement would lose the data.

- name: google_compute_instance
  type: compute/v1:Instance
  terraform: {name: vm, machine_type: e2-small, boot_disk: {initialize_params: {image: projects/debian-cloud/global/images/family/debian-12, size: 20}}, network_interface: [{subnetwork: projects/acme-prod/regions/us-central1/subnetworks/nodes}], depends_on: [google_compute_subnetwork.it]}
  purlin: {name: vm, machineType: zones/us-central1-a/machineTypes/e2-small, disks: [{boot: true, autoDelete: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12, diskSizeGb: 20}}], networkInterfaces: [{subnetwork: projects/acme-prod/regions/us-central1/subnetworks/nodes}]}
  edits:
    - {terraform: {machine_type: e2-medium}, purlin: {machineType: zones/us-central1-a/machineTypes/e2-medium}}
    - {terraform: {tags: [web]}, purlin: {tags.items: [web]}}
    - {terraform: {metadata: {enable-oslogin: "TRUE"}}, purlin: {metadata.items: [{key: enable-oslogin, value: "TRUE"}]}}
    - {terraform: {boot_disk.initialize_params.image: projects/debian-cloud/global/images/family/debian-13}, purlin: {"disks[0].initializeParams.sourceImage": projects/debian-cloud/global/images/family/debian-13}}
    - {terraform: {boot_disk.initialize_params.size: 50}, purlin: {"disks[0].initializeParams.diskSizeGb": 50}}
    - {terraform: {"network_interface[0].access_config": [{}]}, purlin: {"networkInterfaces[0].accessConfigs": [{name: external, type: ONE_TO_ONE_NAT}]}}
    - {terraform: {service_account: {email: runner@acme-prod.iam.gserviceaccount.com, scopes: [cloud-platform]}}, purlin: {serviceAccounts: [{email: runner@acme-prod.iam.gserviceaccount.com}]}}
    - {terraform: {hostname: vm.example.com}, purlin: {hostname: vm.example.com}}

- name: google_compute_instance_template
  type: compute/v1:InstanceTemplate
  terraform: {name: web, machine_type: e2-small, disk: [{source_image: projects/debian-cloud/global/images/family/debian-12}], network_interface: [{network: projects/acme-prod/global/networks/vpc}], depends_on: [google_compute_network.it]}
  purlin: {name: web, properties: {machineType: e2-small, disks: [{boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}], networkInterfaces: [{network: projects/acme-prod/global/networks/vpc}]}}
  edits:
    - {terraform: {machine_type: e2-medium}, purlin: {properties.machineType: e2-medium}}
    - {terraform: {tags: [web]}, purlin: {properties.tags.items: [web]}}
    - {terraform: {description: other}, purlin: {description: other}}

- name: google_compute_instance_group_manager
  type: compute/v1:InstanceGroupManager
  terraform: {name: web, base_instance_name: web, target_size: 2, version: [{instance_template: projects/acme-prod/global/instanceTemplates/web}], depends_on: [google_compute_instance_template.it]}
  purlin: {name: web, baseInstanceName: web, targetSize: 2, versions: [{instanceTemplate: projects/acme-prod/global/instanceTemplates/web}]}
  edits:
    - {terraform: {target_size: 3}, purlin: {targetSize: 3}}
    - {terraform: {"version[0].instance_template": projects/acme-prod/global/instanceTemplates/next}, purlin: {"versions[0].instanceTemplate": projects/acme-prod/global/instanceTemplates/next}}
    - {terraform: {named_port: [{name: http, port: 80}]}, purlin: {namedPorts: [{name: http, port: 80}]}}
    - {terraform: {base_instance_name: app}, purlin: {baseInstanceName: app}}
    - {terraform: {description: other}, purlin: {description: other}}

- name: google_compute_health_check
  type: compute/v1:HealthCheck
  terraform: {name: web, http_health_check: {port: 80}}
  purlin: {name: web, type: HTTP, httpHealthCheck: {port: 80}}
  edits:
    - {terraform: {check_interval_sec: 10}, purlin: {checkIntervalSec: 10}}
    - {terraform: {http_health_check.request_path: /healthz}, purlin: {httpHealthCheck.requestPath: /healthz}}
    - {terraform: {name: other}, purlin: {name: other}}

- name: google_compute_backend_service
  type: compute/v1:BackendService
  terraform: {name: web, health_checks: [projects/acme-prod/global/healthChecks/web], depends_on: [google_compute_health_check.it]}
  purlin: {name: web, healthChecks: [projects/acme-prod/global/healthChecks/web]}
  edits:
    - {terraform: {timeout_sec: 60}, purlin: {timeoutSec: 60}}
    - {terraform: {enable_cdn: true}, purlin: {enableCDN: true}}
    - {terraform: {protocol: HTTPS}, purlin: {protocol: HTTPS}}
    - {terraform: {load_balancing_scheme: EXTERNAL_MANAGED}, purlin: {loadBalancingScheme: EXTERNAL_MANAGED}}
    - {terraform: {security_policy: projects/acme-prod/global/securityPolicies/armor}, purlin: {securityPolicy: projects/acme-prod/global/securityPolicies/armor}}

- name: google_compute_url_map
  type: compute/v1:UrlMap
  terraform: {name: web, default_service: projects/acme-prod/global/backendServices/web, depends_on: [google_compute_backend_service.it]}
  purlin: {name: web, defaultService: projects/acme-prod/global/backendServices/web}
  edits:
    - {terraform: {default_service: projects/acme-prod/global/backendServices/next}, purlin: {defaultService: projects/acme-prod/global/backendServices/next}}
    - {terraform: {description: other}, purlin: {description: other}}

- name: google_compute_managed_ssl_certificate
  type: compute/v1:SslCertificate
  terraform: {name: web, managed: {domains: [example.com]}}
  purlin: {name: web, type: MANAGED, managed: {domains: [example.com]}}
  edits:
    - {terraform: {managed.domains: [example.org]}, purlin: {managed.domains: [example.org]}}
    - {terraform: {description: other}, purlin: {description: other}}

- name: google_compute_target_https_proxy
  type: compute/v1:TargetHttpsProxy
  terraform: {name: web, url_map: projects/acme-prod/global/urlMaps/web, ssl_certificates: [projects/acme-prod/global/sslCertificates/web], depends_on: [google_compute_url_map.it, google_compute_managed_ssl_certificate.it]}
  purlin: {name: web, urlMap: projects/acme-prod/global/urlMaps/web, sslCertificates: [projects/acme-prod/global/sslCertificates/web]}
  edits:
    - {terraform: {url_map: projects/acme-prod/global/urlMaps/next}, purlin: {urlMap: projects/acme-prod/global/urlMaps/next}}
    - {terraform: {ssl_certificates: [projects/acme-prod/global/sslCertificates/next]}, purlin: {sslCertificates: [projects/acme-prod/global/sslCertificates/next]}}
    - {terraform: {quic_override: ENABLE}, purlin: {quicOverride: ENABLE}}
    - terraform: {description: other}
      purlin: {description: other}
      differs:
        terraform: replace
        purlin: refuse
        refusal: no known way
        evidence: >-
          Neither tool knows a way to change it in place. A description is not worth a new proxy, so Purlin asks for
          ReplaceOnChanges.

- name: google_compute_global_forwarding_rule
  type: compute/v1:GlobalForwardingRule
  terraform: {name: web, port_range: "443", target: projects/acme-prod/global/targetHttpsProxies/web, depends_on: [google_compute_target_https_proxy.it]}
  purlin: {name: web, portRange: "443", target: projects/acme-prod/global/targetHttpsProxies/web}
  edits:
    - {terraform: {target: projects/acme-prod/global/targetHttpsProxies/next}, purlin: {target: projects/acme-prod/global/targetHttpsProxies/next}}
    - {terraform: {port_range: "8443"}, purlin: {portRange: "8443"}}
    - {terraform: {ip_address: 203.0.113.250}, purlin: {IPAddress: 203.0.113.250}}
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}

- name: google_dns_managed_zone
  type: dns/v1:ManagedZone
  terraform: {name: site, dns_name: example.test., description: site}
  purlin: {name: site, dnsName: example.test., description: site}
  edits:
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {dns_name: other.test.}, purlin: {dnsName: other.test.}}
    - {terraform: {visibility: private}, purlin: {visibility: private}}
    - {terraform: {dnssec_config: {state: "on"}}, purlin: {dnssecConfig: {state: "on"}}}
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}

- name: google_dns_record_set
  type: dns/v1:ResourceRecordSet
  terraform: {managed_zone: site, name: www.example.test., type: A, ttl: 300, rrdatas: [192.0.2.1], depends_on: [google_dns_managed_zone.it]}
  purlin: {managedZone: site, name: www.example.test., type: A, ttl: 300, rrdatas: [192.0.2.1]}
  edits:
    - {terraform: {ttl: 60}, purlin: {ttl: 60}}
    - {terraform: {rrdatas: [192.0.2.2]}, purlin: {rrdatas: [192.0.2.2]}}
    - {terraform: {name: app.example.test.}, purlin: {name: app.example.test.}}
    - terraform: {type: CNAME, rrdatas: [example.com.]}
      purlin: {type: CNAME, rrdatas: [example.com.]}
      differs:
        terraform: update
        purlin: replace
        evidence: >-
          Discovery: the type is a part of the path of a record set. The update of the provider is one changes.create that
          deletes the old set and adds the new one.

- name: google_sql_database_instance
  type: sqladmin/v1:Instance
  terraform: {name: db, database_version: POSTGRES_15, settings: {tier: db-custom-1-3840, disk_size: 20, disk_autoresize: false}}
  purlin: {name: db, region: us-central1, databaseVersion: POSTGRES_15, settings: {tier: db-custom-1-3840, dataDiskSizeGb: 20, storageAutoResize: false}}
  edits:
    - {terraform: {settings.tier: db-custom-2-7680}, purlin: {settings.tier: db-custom-2-7680}}
    - {terraform: {database_version: POSTGRES_16}, purlin: {databaseVersion: POSTGRES_16}}
    - {terraform: {region: europe-west1}, purlin: {region: europe-west1}}
    - {terraform: {settings.disk_size: 50}, purlin: {settings.dataDiskSizeGb: 50}}
    - terraform: {settings.disk_size: 10}
      purlin: {settings.dataDiskSizeGb: 10}
      differs:
        terraform: replace
        purlin: refuse
        refusal: dataDiskSizeGb
        evidence: >-
          Neither tool shrinks a disk in place. A replacement would lose every database.
    - {terraform: {settings.availability_type: REGIONAL}, purlin: {settings.availabilityType: REGIONAL}}
    - {terraform: {root_password: made-up}, purlin: {rootPassword: made-up}}
    - {terraform: {settings.disk_type: PD_HDD}, purlin: {settings.dataDiskType: PD_HDD}}

- name: google_sql_database
  type: sqladmin/v1:Database
  terraform: {name: orders, instance: db, depends_on: [google_sql_database_instance.it]}
  purlin: {name: orders, instance: db}
  edits:
    - {terraform: {name: sales}, purlin: {name: sales}}
    - {terraform: {collation: C}, purlin: {collation: C}}

- name: google_sql_user
  type: sqladmin/v1:User
  terraform: {name: app, instance: db, password: made-up, depends_on: [google_sql_database_instance.it]}
  purlin: {name: app, instance: db, password: made-up}
  edits:
    - {terraform: {password: made-up-too}, purlin: {password: made-up-too}}
    - {terraform: {name: api}, purlin: {name: api}}
    - {terraform: {type: CLOUD_IAM_USER}, purlin: {type: CLOUD_IAM_USER}}

- name: google_container_cluster
  type: container/v1:Cluster
  terraform: {name: main, location: us-central1, initial_node_count: 1, network: projects/acme-prod/global/networks/vpc, subnetwork: projects/acme-prod/regions/us-central1/subnetworks/nodes, release_channel: {channel: REGULAR}, depends_on: [google_compute_subnetwork.it]}
  purlin: {name: main, location: us-central1, initialNodeCount: 1, network: projects/acme-prod/global/networks/vpc, subnetwork: projects/acme-prod/regions/us-central1/subnetworks/nodes, releaseChannel: {channel: REGULAR}}
  edits:
    - {terraform: {release_channel.channel: STABLE}, purlin: {releaseChannel.channel: STABLE}}
    - {terraform: {workload_identity_config: {workload_pool: acme-prod.svc.id.goog}}, purlin: {workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}}
    - {terraform: {resource_labels: {team: web}}, purlin: {resourceLabels: {team: web}}}
    - {terraform: {network: projects/acme-prod/global/networks/default}, purlin: {network: projects/acme-prod/global/networks/default}}
    - {terraform: {master_authorized_networks_config: {cidr_blocks: [{cidr_block: 192.0.2.0/24}]}}, purlin: {masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 192.0.2.0/24}]}}}
    - {terraform: {default_max_pods_per_node: 64}, purlin: {defaultMaxPodsConstraint.maxPodsPerNode: 64}}
    - {terraform: {node_locations: [us-central1-b]}, purlin: {locations: [us-central1-b]}}
    - terraform: {description: other}
      purlin: {description: other}
      differs:
        terraform: replace
        purlin: refuse
        refusal: no known way
        evidence: >-
          Discovery: ClusterUpdate has no desired description. A replacement would lose every object in the cluster.

- name: google_container_node_pool
  type: container/v1:NodePool
  terraform: {name: work, location: us-central1, cluster: main, initial_node_count: 1, node_config: {machine_type: e2-medium}, depends_on: [google_container_cluster.it]}
  purlin: {name: work, location: us-central1, clusterId: main, initialNodeCount: 1, config: {machineType: e2-medium}}
  edits:
    - {terraform: {node_config.machine_type: e2-standard-4}, purlin: {config.machineType: e2-standard-4}}
    - {terraform: {autoscaling: {min_node_count: 1, max_node_count: 5}}, purlin: {autoscaling: {enabled: true, minNodeCount: 1, maxNodeCount: 5}}}
    - {terraform: {node_config.labels: {team: web}}, purlin: {config.labels: {team: web}}}
    - {terraform: {node_config.spot: true}, purlin: {config.spot: true}}
    - {terraform: {node_config.service_account: runner@acme-prod.iam.gserviceaccount.com}, purlin: {config.serviceAccount: runner@acme-prod.iam.gserviceaccount.com}}
    - {terraform: {node_config.disk_size_gb: 200}, purlin: {config.diskSizeGb: 200}}
    - terraform: {initial_node_count: 2}
      purlin: {initialNodeCount: 2}
      differs:
        terraform: replace
        purlin: update
        evidence: >-
          Discovery: nodePools.setSize resizes a pool. The provider does that for its node_count, which the API does not have.
    - {terraform: {management: {auto_repair: false}}, purlin: {management: {autoRepair: false, autoUpgrade: true}}}

- name: google_bigquery_dataset
  type: bigquery/v2:Dataset
  terraform: {dataset_id: sales, location: EU}
  purlin: {datasetReference: {datasetId: sales}, location: EU}
  edits:
    - {terraform: {location: US}, purlin: {location: US}}
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {default_table_expiration_ms: 3600000}, purlin: {defaultTableExpirationMs: 3600000}}
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {is_case_insensitive: true}, purlin: {isCaseInsensitive: true}}
    - {terraform: {dataset_id: orders}, purlin: {datasetReference.datasetId: orders}}

- name: google_bigquery_table
  type: bigquery/v2:Table
  terraform: {dataset_id: sales, table_id: orders, schema: '[{"name": "id", "type": "STRING"}, {"name": "at", "type": "TIMESTAMP"}]', depends_on: [google_bigquery_dataset.it]}
  purlin: {datasetId: sales, tableReference: {tableId: orders}, schema: {fields: [{name: id, type: STRING}, {name: at, type: TIMESTAMP}]}}
  edits:
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {schema: '[{"name": "id", "type": "STRING"}, {"name": "at", "type": "TIMESTAMP"}, {"name": "note", "type": "STRING"}]'}, purlin: {schema.fields: [{name: id, type: STRING}, {name: at, type: TIMESTAMP}, {name: note, type: STRING}]}}
    - terraform: {schema: '[{"name": "id", "type": "INTEGER"}, {"name": "at", "type": "TIMESTAMP"}]'}
      purlin: {"schema.fields[0].type": INTEGER}
      differs:
        terraform: replace
        purlin: update
        evidence: >-
          Judgment: BigQuery refuses this update, so the step fails and the rows stay, where a replacement would lose them. The
          plan should say so sooner, but no rule compares columns by name.
    - {terraform: {time_partitioning: {type: DAY, field: at}}, purlin: {timePartitioning: {type: DAY, field: at}}}
    - {terraform: {clustering: [id]}, purlin: {clustering.fields: [id]}}

- name: google_pubsub_topic
  type: pubsub/v1:Topic
  terraform: {name: events}
  purlin: {topicId: events}
  edits:
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {message_retention_duration: 86400s}, purlin: {messageRetentionDuration: 86400s}}
    - {terraform: {name: other}, purlin: {topicId: other}}
    - {terraform: {kms_key_name: projects/acme-prod/locations/us-central1/keyRings/main/cryptoKeys/data}, purlin: {kmsKeyName: projects/acme-prod/locations/us-central1/keyRings/main/cryptoKeys/data}}

- name: google_pubsub_subscription
  type: pubsub/v1:Subscription
  terraform: {name: worker, topic: projects/acme-prod/topics/events, depends_on: [google_pubsub_topic.it]}
  purlin: {subscriptionId: worker, topic: projects/acme-prod/topics/events}
  edits:
    - {terraform: {ack_deadline_seconds: 60}, purlin: {ackDeadlineSeconds: 60}}
    - {terraform: {filter: "attributes:urgent"}, purlin: {filter: "attributes:urgent"}}
    - {terraform: {enable_message_ordering: true}, purlin: {enableMessageOrdering: true}}
    - {terraform: {topic: projects/acme-prod/topics/other}, purlin: {topic: projects/acme-prod/topics/other}}
    - {terraform: {push_config: {push_endpoint: "https://example.com"}}, purlin: {pushConfig: {pushEndpoint: "https://example.com"}}}
    - {terraform: {enable_exactly_once_delivery: true}, purlin: {enableExactlyOnceDelivery: true}}

- name: google_secret_manager_secret
  type: secretmanager/v1:Secret
  terraform: {secret_id: token, replication: {auto: {}}}
  purlin: {secretId: token, replication: {automatic: {}}}
  edits:
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {replication: {user_managed: {replicas: [{location: us-east1}]}}}, purlin: {replication: {userManaged: {replicas: [{location: us-east1}]}}}}
    - {terraform: {ttl: 86400s}, purlin: {ttl: 86400s}}
    - {terraform: {annotations: {owner: web}}, purlin: {annotations: {owner: web}}}

- name: google_secret_manager_secret_version
  type: secretmanager/v1:SecretVersion
  terraform: {secret: projects/acme-prod/secrets/token, secret_data: made-up, depends_on: [google_secret_manager_secret.it]}
  purlin: {secretId: token, secretData: made-up}
  edits:
    - {terraform: {secret_data: made-up-too}, purlin: {secretData: made-up-too}}

- name: google_kms_key_ring
  type: cloudkms/v1:KeyRing
  terraform: {name: main, location: us-central1}
  purlin: {keyRingId: main, location: us-central1}
  edits:
    - {terraform: {name: other}, purlin: {keyRingId: other}}
    - {terraform: {name: other, location: europe-west1}, purlin: {keyRingId: other, location: europe-west1}}

- name: google_kms_crypto_key
  type: cloudkms/v1:CryptoKey
  terraform: {name: data, key_ring: projects/acme-prod/locations/us-central1/keyRings/main, depends_on: [google_kms_key_ring.it]}
  purlin: {cryptoKeyId: data, keyRingId: projects/acme-prod/locations/us-central1/keyRings/main, purpose: ENCRYPT_DECRYPT}
  edits:
    - {terraform: {rotation_period: 7776000s}, purlin: {rotationPeriod: 7776000s, nextRotationTime: "2100-01-01T00:00:00Z"}}
    - {terraform: {labels: {team: web}}, purlin: {labels: {team: web}}}
    - {terraform: {name: other}, purlin: {cryptoKeyId: other}}
    - terraform: {destroy_scheduled_duration: 86400s}
      purlin: {destroyScheduledDuration: 86400s}
      differs:
        terraform: replace
        purlin: refuse
        refusal: cannot be deleted to free the name
        evidence: >-
          Discovery marks the field immutable. Neither tool deletes a key, so the create of the replacement would find its name
          taken.

- name: google_cloud_run_v2_service
  type: run/v2:Service
  terraform: {name: web, location: us-central1, template: {containers: [{image: "example.com/web:1"}]}}
  purlin: {serviceId: web, template: {containers: [{image: "example.com/web:1"}]}}
  edits:
    - {terraform: {"template.containers[0].image": "example.com/web:2"}, purlin: {"template.containers[0].image": "example.com/web:2"}}
    - {terraform: {ingress: INGRESS_TRAFFIC_INTERNAL_ONLY}, purlin: {ingress: INGRESS_TRAFFIC_INTERNAL_ONLY}}
    - {terraform: {template.service_account: runner@acme-prod.iam.gserviceaccount.com}, purlin: {template.serviceAccount: runner@acme-prod.iam.gserviceaccount.com}}
    - {terraform: {template.scaling: {max_instance_count: 4}}, purlin: {template.scaling: {maxInstanceCount: 4}}}
    - {terraform: {location: europe-west1}, purlin: {location: europe-west1}}

- name: google_artifact_registry_repository
  type: artifactregistry/v1:Repository
  terraform: {repository_id: images, location: us-central1, format: DOCKER}
  purlin: {repositoryId: images, format: DOCKER}
  edits:
    - {terraform: {description: other}, purlin: {description: other}}
    - {terraform: {format: NPM}, purlin: {format: NPM}}
    - {terraform: {docker_config: {immutable_tags: true}}, purlin: {dockerConfig: {immutableTags: true}}}
    - {terraform: {kms_key_name: projects/acme-prod/locations/us-central1/keyRings/main/cryptoKeys/data}, purlin: {kmsKeyName: projects/acme-prod/locations/us-central1/keyRings/main/cryptoKeys/data}}

- name: google_logging_project_sink
  type: logging/v2:Sink
  terraform: {name: audit, destination: storage.googleapis.com/acme-assets}
  purlin: {name: audit, destination: storage.googleapis.com/acme-assets}
  edits:
    - {terraform: {filter: severity>=ERROR}, purlin: {filter: severity>=ERROR}}
    - {terraform: {destination: storage.googleapis.com/acme-logs}, purlin: {destination: storage.googleapis.com/acme-logs}}
    - {terraform: {disabled: true}, purlin: {disabled: true}}
    - {terraform: {name: other}, purlin: {name: other}}

- name: google_monitoring_alert_policy
  type: monitoring/v3:AlertPolicy
  terraform: {display_name: Down, combiner: OR, conditions: [{display_name: Silent, condition_absent: {duration: 300s, filter: metric.type="a"}}]}
  purlin: {displayName: Down, combiner: OR, conditions: [{displayName: Silent, conditionAbsent: {duration: 300s, filter: metric.type="a"}}]}
  edits:
    - {terraform: {display_name: Gone}, purlin: {displayName: Gone}}
    - {terraform: {enabled: false}, purlin: {enabled: false}}
    - {terraform: {"conditions[0].condition_absent.duration": 600s}, purlin: {"conditions[0].conditionAbsent.duration": 600s}}

- name: google_cloud_scheduler_job
  type: cloudscheduler/v1:Job
  terraform: {name: nightly, schedule: 0 3 * * *, http_target: {uri: "https://example.com/", http_method: POST}}
  purlin: {name: nightly, schedule: 0 3 * * *, httpTarget: {uri: "https://example.com/", httpMethod: POST}}
  edits:
    - {terraform: {schedule: 0 4 * * *}, purlin: {schedule: 0 4 * * *}}
    - {terraform: {http_target.uri: "https://example.org/"}, purlin: {httpTarget.uri: "https://example.org/"}}
    - {terraform: {name: daily}, purlin: {name: daily}}

- name: google_redis_instance
  type: redis/v1:Instance
  terraform: {name: cache, memory_size_gb: 1, redis_version: REDIS_6_X}
  purlin: {instanceId: cache, tier: BASIC, memorySizeGb: 1, redisVersion: REDIS_6_X}
  edits:
    - {terraform: {memory_size_gb: 2}, purlin: {memorySizeGb: 2}}
    - {terraform: {tier: STANDARD_HA}, purlin: {tier: STANDARD_HA}}
    - {terraform: {redis_version: REDIS_7_0}, purlin: {redisVersion: REDIS_7_0}}
    - {terraform: {auth_enabled: true}, purlin: {authEnabled: true}}
    - {terraform: {authorized_network: projects/acme-prod/global/networks/vpc}, purlin: {authorizedNetwork: projects/acme-prod/global/networks/vpc}}
    - {terraform: {transit_encryption_mode: SERVER_AUTHENTICATION}, purlin: {transitEncryptionMode: SERVER_AUTHENTICATION}}
