// Package gcloud runs Google's own command-line tool against the emulator, beside
// Purlin's provider, so that each reads what the other made. It holds tests only.
package gcloud
