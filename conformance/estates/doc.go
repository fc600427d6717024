// Package estates adopts whole Google projects on the emulator with the real command. It holds tests only.
package estates
