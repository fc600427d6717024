version: 1
name: custom
description: A type of resource that is written in Go
# Files stay in the folder that the setting dir names, so the sandbox and tests may run the type.
harmless: [go:local:File]
