// Package publicapi has only tests, which hold the public packages to what they have
// promised. testdata/api.txt lists, with its signature, each name that the docs and examples
// show or have shown, and each that released generated code calls. A line there is never
// changed or removed; `go test ./internal/publicapi -update` adds what the docs have gained.
// Other exported names are free to come and go.
package publicapi
