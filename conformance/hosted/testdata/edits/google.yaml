- type: google_secret_manager_secret
  base: {secret_id: NAME, labels: {a: "1"}, replication: {auto: {}}}
  edits:
    secret_untouched: {}
    secret_renamed: {secret_id: NAME_2}
    secret_label: {labels: {a: "2"}}
    secret_labels_removed: {labels: null}
    secret_label_unknown: {labels: {a: "${random_string.seed_new.result}"}}
    secret_project_spelled: {project: acme-prod}
    secret_empty_block_replaced: {replication: {user_managed: {replicas: [{location: us-central1}]}}}
    secret_timeouts: {timeouts: {create: 5m}}
- type: google_secret_manager_secret_version
  base: {secret: "${google_secret_manager_secret.secret_untouched.name}", secret_data: hush-hush-1}
  edits:
    version_untouched: {}
    version_data: {secret_data: hush-hush-2}
    version_write_only: {secret_data: null, secret_data_wo: hush-hush-3, secret_data_wo_version: 1}
    version_policy: {deletion_policy: DISABLE}
- type: google_storage_bucket
  base:
    name: NAME
    location: EU
    lifecycle_rule: [{action: {type: Delete}, condition: {age: 1}}, {action: {type: Delete}, condition: {num_newer_versions: 2}}]
  edits:
    bucket_untouched: {}
    bucket_location: {location: US}
    bucket_location_case: {location: eu}
    bucket_class: {storage_class: NEARLINE}
    bucket_versioning: {versioning: {enabled: true}}
    bucket_local_switch: {force_destroy: true}
    bucket_rule_removed: {lifecycle_rule: [{action: {type: Delete}, condition: {age: 1}}]}
    bucket_rules_removed: {lifecycle_rule: null}
    bucket_cors: {cors: [{origin: ["https://a.example"], method: [GET]}]}
- type: google_compute_firewall
  base: {name: NAME, network: default, source_ranges: [10.0.0.0/8, 192.168.0.0/16], allow: [{protocol: tcp, ports: ["80"]}, {protocol: icmp}]}
  edits:
    firewall-blocks-reordered: {allow: [{protocol: icmp}, {protocol: tcp, ports: ["80"]}]}
    firewall-block-changed: {allow: [{protocol: tcp, ports: ["443"]}, {protocol: icmp}]}
    firewall-block-removed: {allow: [{protocol: icmp}]}
    firewall-block-unknown: {allow: [{protocol: tcp, ports: ["${random_integer.seed_same.result}"]}]}
    firewall-ranges-reordered: {source_ranges: [192.168.0.0/16, 10.0.0.0/8]}
    firewall-default-spelled: {priority: 1000, direction: INGRESS}
    firewall-logging: {log_config: {metadata: INCLUDE_ALL_METADATA}}
    firewall-long-network: {network: projects/acme-prod/global/networks/default}
