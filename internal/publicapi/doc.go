// Package publicapi has only tests, which hold the public packages to what they have
// promised. testdata/api.txt lists each exported name with its signature. A line there is
// never changed or removed; `go test ./internal/publicapi -update` adds new ones.
package publicapi
