- type: postgresql_role
  base: {name: NAME, login: true, password: hush-hush-1, roles: [pg_monitor, pg_read_all_data], search_path: [a, b]}
  edits:
    role_untouched: {}
    role_renamed: {name: NAME_2}
    role_password: {password: hush-hush-2}
    role_login_false: {login: false}
    role_login_removed: {login: null}
    role_default_spelled: {inherit: true, connection_limit: -1, superuser: false}
    role_limit: {connection_limit: 5}
    role_set_reordered: {roles: [pg_read_all_data, pg_monitor]}
    role_set_shrunk: {roles: [pg_monitor]}
    role_set_removed: {roles: null}
    role_list_reordered: {search_path: [b, a]}
    role_unknown_name: {name: "${random_string.seed_new.result}"}
    role_unknown_limit: {connection_limit: "${random_integer.seed_same.result}"}
- type: postgresql_role
  base: {name: NAME, password_wo: hush-hush-3, password_wo_version: "1"}
  edits:
    role_write_only_alone: {password_wo: hush-hush-4}
    role_write_only_versioned: {password_wo: hush-hush-4, password_wo_version: "2"}
    role_empty_set: {roles: []}
- type: postgresql_database
  base: {name: NAME}
  edits:
    database_limit: {connection_limit: 5}
    database_owner: {owner: "${postgresql_role.role_untouched.name}"}
    database_encoding: {encoding: SQL_ASCII, lc_collate: C, lc_ctype: C}
    database_default_spelled: {allow_connections: true}
- type: postgresql_schema
  base: {name: NAME}
  edits:
    schema_renamed: {name: NAME_2}
    schema_cascade: {drop_cascade: true}
- type: postgresql_role
  base: {name: NAME, password: hush-hush-5, roles: [pg_monitor]}
  ignore: [password, roles]
  edits:
    role_ignored: {password: hush-hush-6, roles: []}
    role_ignored_but_not_all: {password: hush-hush-6, login: true}
