- {type: random_shuffle, base: {input: [a, b]}, edits: {seed_list: {keepers: {edited: "yes"}}}}

- type: lab_thing
  base: {name: NAME, size: 1, password: hush-hush-1, tags: {a: "1"}, zones: [a, b], ports: [1, 2], secret_wo: hush-hush-2, secret_wo_version: 1}
  edits:
    untouched: {}
    renamed: {name: NAME-2}
    number_changed: {size: 2}
    number_fraction: {size: 0.1}
    number_zero: {size: 0}
    number_removed: {size: null}
    number_as_text: {size: "1"}
    text_added: {color: blue}
    text_empty: {color: ""}
    default_spelled: {enabled: true}
    default_changed: {enabled: false}
    secret_changed: {password: hush-hush-3}
    secret_removed: {password: null}
    write_only_alone: {secret_wo: hush-hush-4}
    write_only_removed: {secret_wo: null}
    write_only_versioned: {secret_wo: hush-hush-4, secret_wo_version: 2}
    tag_added: {tags: {a: "1", b.c/d: "2"}}
    tags_emptied: {tags: {}}
    tags_removed: {tags: null}
    set_reordered: {zones: [b, a]}
    set_repeated: {zones: [a, b, a]}
    set_grown: {zones: [a, b, c]}
    set_emptied: {zones: []}
    list_reordered: {ports: [2, 1]}
    list_shrunk: {ports: [1]}
    dynamic_added: {payload: {a: [1, two, true]}}
    owner_added: {owner: {email: a, pin: hush-hush-5}}
    routes_empty: {routes: []}
    limits_empty: {limits: {}}
    network_added: {network: {cidr: a}}
    logging_added: {logging: {}}
    policy_empty: {policy: {}}
    policy_added: {policy: {mode: strict}}
    timeouts_added: {timeouts: {create: 5m}}
    unknown_name: {name: "${random_string.seed_new.result}"}
    unknown_text: {color: "${random_string.seed_new.result}"}
    unknown_in_set: {zones: [a, "${random_string.seed_new.result}"]}
    unknown_in_map: {tags: {a: "${random_string.seed_new.result}"}}
    unknown_set: {zones: "${random_shuffle.seed_list.result}"}
    unknown_map: {tags: {a: "1", b: "${random_integer.seed_same.result}"}}
    unknown_default: {routes: [{path: a, protocol: "${random_string.seed_new.result}"}]}
    unknown_write_only: {secret_wo: "${random_string.seed_new.result}"}
    unknown_dynamic: {payload: {a: "${random_string.seed_new.result}"}}

- type: lab_thing
  base:
    name: NAME
    payload: {a: 1}
    owner: {email: a}
    routes: [{path: a}, {path: b, protocol: udp}]
    peers: [{host: a}, {host: b, protocol: udp}]
    limits: {a: {max: 1}}
    network: {cidr: a}
    rule: [{port: 1}, {port: 2, protocol: udp}]
    member: [{user: a}, {user: b, role: writer, pin: hush-hush-6}]
    volume: {a: {gigabytes: 1}}
    logging: {level: low}
  edits:
    nested_untouched: {}
    dynamic_retyped: {payload: {a: "1"}}
    dynamic_to_list: {payload: [1]}
    owner_changed: {owner: {email: b}}
    owner_removed: {owner: null}
    routes_reordered: {routes: [{path: b, protocol: udp}, {path: a}]}
    route_default_spelled: {routes: [{path: a, protocol: tcp}, {path: b, protocol: udp}]}
    route_left_to_provider: {routes: [{path: a}, {path: b}]}
    peers_reordered: {peers: [{host: b, protocol: udp}, {host: a}]}
    peer_default_spelled: {peers: [{host: a, protocol: tcp}, {host: b, protocol: udp}]}
    peer_left_to_provider: {peers: [{host: a}, {host: b}]}
    peer_changed: {peers: [{host: a, protocol: udp}, {host: b}]}
    limit_added: {limits: {a: {max: 1}, b: {max: 2}}}
    network_cidr: {network: {cidr: b}}
    network_mtu: {network: {cidr: a, mtu: 1}}
    network_removed: {network: null}
    network_unknown: {network: {cidr: "${random_string.seed_new.result}"}}
    rule_added: {rule: [{port: 1}, {port: 2, protocol: udp}, {port: 3}]}
    rule_removed: {rule: [{port: 2}]}
    rules_removed: {rule: null}
    rule_left_to_provider: {rule: [{port: 1}, {port: 2}]}
    members_reordered: {member: [{user: b, role: writer, pin: hush-hush-6}, {user: a}]}
    member_left_to_provider: {member: [{user: a}, {user: b, pin: hush-hush-6}]}
    member_secret_changed: {member: [{user: a}, {user: b, role: writer, pin: hush-hush-7}]}
    member_removed: {member: [{user: a}]}
    member_unknown: {member: [{user: a}, {user: "${random_string.seed_new.result}"}]}
    volume_renamed: {volume: {b: {gigabytes: 1}}}
    volumes_removed: {volume: null}
    logging_emptied: {logging: {}}
    logging_removed: {logging: null}

- type: lab_thing
  base: {name: NAME, color: "caf\u00e9", tags: {"cl\u00e9": a}, size: 0.1}
  edits:
    text_decomposed: {color: "cafe\u0301"}
    key_decomposed: {tags: {"cle\u0301": a}}
    fraction_as_text: {size: "0.10"}
    number_huge: {size: "123456789012345678901234567890"}

- type: lab_thing
  base: {name: NAME, size: 1, tags: {a: "1", b: "1"}, network: {cidr: a}, rule: [{port: 1}]}
  ignore: [name, size, password, 'tags["a"]', network, rule]
  edits:
    ignored_name: {name: NAME-2}
    ignored_number: {size: 2}
    ignored_removed: {size: null}
    ignored_added: {password: hush-hush-8}
    ignored_key: {tags: {a: "2", b: "1"}}
    ignored_key_removed: {tags: {b: "1"}}
    ignored_other_key: {tags: {a: "2", b: "2"}}
    ignored_unknown: {name: "${random_string.seed_new.result}"}
    ignored_block: {network: {cidr: b}, rule: [{port: 2}, {port: 3}]}
    ignored_but_not_all: {size: 2, color: blue}

# Only what these refer to changes.
- {type: lab_thing, base: {name: NAME, size: "${random_integer.seed_same.result}"}, edits: {unknown_but_same: {}}}
- {type: lab_thing, base: {name: "${random_integer.seed_same.result}"}, edits: {unknown_but_same_name: {}}}
- {type: lab_thing, base: {name: NAME, size: "${lab_thing.number_changed.revision}"}, edits: {follows_an_update: {}}}
- {type: lab_thing, base: {name: NAME, password: "${lab_thing.number_changed.token}"}, edits: {follows_what_stays: {}}}
- {type: lab_thing, base: {name: NAME, password: "${lab_thing.renamed.token}"}, edits: {follows_a_replacement: {}}}
- {type: lab_ticket, base: {name: "${lab_thing.renamed.name}"}, edits: {replaced_in_turn: {}}}
- {type: lab_ticket, base: {name: "${lab_thing.network_cidr.name}"}, edits: {outlives_a_replacement: {}}}

- type: lab_note
  base: {name: NAME, text: a}
  edits:
    note_text: {text: b}
    note_renamed: {name: NAME-2}
