// Package sweep takes every Google type of the catalog through the engine and the
// provider on the emulator: create, an empty plan, an update if it has one, import
// and delete. It asks the emulator what each write did. It holds tests only.
package sweep
