// Package services holds tests only. Each story in testdata takes realistic
// resources through their lives with the real engine, state store and provider,
// against the emulator, so that the provider's quirks and the emulator's rules,
// which are written apart, check each other.
package services
