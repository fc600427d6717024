version: 1
name: certificates
# These reach no server, so they may run in a sandbox and in tests.
harmless: [tofu:hashicorp/local, tofu:hashicorp/tls]
