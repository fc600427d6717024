// Package googlenative measures the google-native dialect against the source of the
// upstream Go SDK, which it parses and never compiles. It holds tests only.
package googlenative
