- type: random_password
  base: {length: 12, keepers: {a: "1"}}
  edits:
    password_untouched: {}
    password_length: {length: 13}
    password_default_spelled: {special: true, min_lower: 0}
    password_special: {special: false}
    password_keeper: {keepers: {a: "2"}}
    password_keepers_removed: {keepers: null}
    password_keeper_unknown: {keepers: {a: "${random_string.seed_new.result}"}}
- type: random_id
  base: {byte_length: 4}
  edits:
    id_prefix: {prefix: a}
    id_empty_keepers: {keepers: {}}
- type: random_pet
  edits:
    pet_default_spelled: {length: 2, separator: "-"}
    pet_length: {length: 3}
- type: random_shuffle
  base: {input: [a, b]}
  edits:
    shuffle_reordered: {input: [b, a]}
- type: random_uuid
  base: {keepers: {a: "${random_integer.seed_same.result}"}}
  edits:
    uuid_unknown_but_same: {}

- type: tls_private_key
  base: {algorithm: ECDSA}
  edits:
    key_untouched: {}
    key_curve: {ecdsa_curve: P256}
    key_default_spelled: {ecdsa_curve: P224}
    key_algorithm: {algorithm: ED25519}
- type: tls_self_signed_cert
  base:
    private_key_pem: ${tls_private_key.key_untouched.private_key_pem}
    validity_period_hours: 100
    allowed_uses: [server_auth, digital_signature]
    subject: [{common_name: a}]
  edits:
    cert_untouched: {}
    cert_renewal: {early_renewal_hours: 1}
    cert_uses_reordered: {allowed_uses: [digital_signature, server_auth]}
    cert_subject: {subject: [{common_name: b}]}
    cert_subject_removed: {subject: null}
    cert_names: {dns_names: [a.example]}
    cert_names_empty: {dns_names: []}
    cert_default_spelled: {is_ca_certificate: false}
    cert_other_key: {private_key_pem: "${tls_private_key.key_algorithm.private_key_pem}"}
- type: tls_cert_request
  base: {private_key_pem: "${tls_private_key.key_curve.private_key_pem}"}
  edits:
    request_follows_its_key: {}

- type: local_file
  base: {filename: out/NAME, content: a}
  edits:
    file_content: {content: b}
    file_empty: {content: ""}
    file_moved: {filename: out/NAME-2}
    file_mode: {file_permission: "0600"}
    file_default_spelled: {file_permission: "0777"}
    file_encoded: {content: null, content_base64: YQ==}
    file_unknown: {content: "${random_string.seed_new.result}"}
- type: local_sensitive_file
  base: {filename: out/NAME, content: "${random_password.password_length.result}"}
  edits:
    file_follows_its_password: {}

- type: time_offset
  base: {base_rfc3339: "2030-01-01T00:00:00Z", offset_days: 1}
  edits:
    offset_changed: {offset_days: 2}
    offset_other_unit: {offset_days: null, offset_hours: 24}
    offset_triggered: {triggers: {a: "1"}}
- type: time_static
  edits:
    static_given: {rfc3339: "2030-01-01T00:00:00Z"}
- type: time_sleep
  base: {create_duration: 1ms}
  edits:
    sleep_changed: {create_duration: 2ms}

- type: null_resource
  edits:
    null_untouched: {}
    null_triggered: {triggers: {a: "1"}}
    null_empty_triggers: {triggers: {}}

- type: random_string
  base: {length: 8, keepers: {a: "1"}}
  ignore: [length]
  edits:
    string_ignored: {length: 9}
    string_ignored_and_replaced: {length: 9, keepers: {a: "2"}}
