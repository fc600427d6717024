// Package state holds the benchmarks of shared state. They run the real engine and Google
// provider against the emulator, and fail if a figure misses its target:
//
//	go test ./bench/state -run '^$' -bench . -benchtime 1x
package state
